"""A job's files as one archive, for a machine that shares no disk with ours."""

import tarfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from compatctl.builders.materials import Materials, SiteFiles, SubjectFiles


def pack(materials: Materials, archive: Path) -> None:
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:

        def add(folder: Path, name: str) -> Path:
            # A build's links stay inside it; those of a model or a package may lead anywhere.
            tar.dereference = not name.startswith("build")
            if folder.exists():
                tar.add(folder, f"files/{name}")
            return folder

        _moved(materials, add)


def relocated(materials: Materials, unpacked: Path) -> Materials:
    return _moved(materials, lambda _, name: unpacked / name)


def _moved(materials: Materials, move: Callable[[Path, str], Path]) -> Materials:
    builds = [
        build.model_copy(update={"folder": build.folder and move(build.folder, f"build-{number}")})
        for number, build in enumerate(materials.builds)
    ]
    subjects = {
        key: SubjectFiles(
            snapshot=move(files.snapshot, key),
            model_host=files.model_host,
            modules=files.modules and move(files.modules, f"{key}-modules"),
            mounts=tuple(replace(each, folder=move(each.folder, f"{key}-{n}")) for n, each in enumerate(files.mounts)),
        )
        for key, files in materials.subjects.items()
    }
    sites = {
        app: SiteFiles(
            recording=move(files.recording, f"recording-{app}"),
            folders={origin: move(each, f"site-{app}-{n}") for n, (origin, each) in enumerate(files.folders.items())},
            reaches_server=False,
        )
        for app, files in materials.sites.items()
    }
    return materials.model_copy(update={"builds": tuple(builds), "subjects": subjects, "sites": sites})
