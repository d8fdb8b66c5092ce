"""A job's files as one archive, for a machine that shares no disk with ours."""

import tarfile
from pathlib import Path

from compatctl.run.job import Job
from compatctl.trial.materials import Materials

_TOP = Path("parcel")


def pack(job: Job, archive: Path) -> None:
    here, there = job.materials, relocated(job.materials, _TOP)
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
        for build, moved in zip(here.builds, there.builds, strict=True):
            if build.folder:
                tar.add(build.folder, moved.folder)
        # A build's links stay inside it; those of a model or a package may lead anywhere.
        tar.dereference = True
        tar.add(here.subject, there.subject)
        if here.model:
            tar.add(here.model, there.model)
        if here.packages and there.packages:
            for package in {cdn.package for cdn in job.plan.subject.cdn}:
                if (here.packages / package).exists():
                    tar.add(here.packages / package, there.packages / package)


def relocated(materials: Materials, folder: Path) -> Materials:
    """The same materials once the archive is unpacked as `folder`."""
    builds = tuple(
        build.model_copy(update={"folder": build.folder and folder / f"build-{number}"})
        for number, build in enumerate(materials.builds)
    )
    return materials.model_copy(
        update={
            "builds": builds,
            "subject": folder / "subject",
            "packages": materials.packages and folder / "packages",
            "model": materials.model and folder / "model",
        }
    )
