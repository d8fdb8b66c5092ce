"""Which files make up an app, and the copy of them in which it is built."""

import re
from pathlib import Path, PurePosixPath

from compatctl.builders.cache import cache_root
from compatctl.builders.files import copy_files, list_files
from compatctl.builders.snapshot import MARKER
from compatctl.definitions.catalog import AppSource
from compatctl.definitions.sources import YAML_SUFFIXES

_NEVER_SOURCE = {"node_modules", ".git", ".DS_Store", "__pycache__"}
_TOOL_CACHES = {".angular", ".astro", ".next", ".nuxt", ".output", ".parcel-cache", ".svelte-kit", ".turbo"}
_USUAL_OUTPUT = {"dist", "build", "out", "_site"}
_RUN_FOLDER = re.compile(r"(run|measure)-.*")


def stage_app(app: AppSource, into: Path) -> None:
    """Copies the app's source, layers and `files`. Nothing is installed."""
    copy_files(app_files(app), into)


def app_files(app: AppSource) -> dict[str, Path]:
    """Each file's source, by its path in the staged copy."""
    left_out = {cache_root(), *_own_output(app), *_definitions_in(app.folder)}
    left_out -= {app.folder / parent for parent in PurePosixPath(app.definition.entry).parents}
    files = list_files(app.folder, lambda path: path in left_out or _is_not_source(path, app))
    for name, layer in app.layers.items():
        if layer.folder:
            inside = list_files(layer.folder, lambda path: path.name in _NEVER_SOURCE)
            place = PurePosixPath(app.definition.layers_dir, name)
            files |= {str(place / file): path for file, path in inside.items() if not _is_yaml(file, "layer")}
    return files | {str(PurePosixPath(name)): app.folder / source for name, source in app.definition.files.items()}


def _is_not_source(path: Path, app: AppSource) -> bool:
    if path.name in _NEVER_SOURCE:
        return True
    if not path.is_dir() or (app.folder / app.definition.entry).is_relative_to(path):
        return False
    return (
        (path.parent.name == "results" and _RUN_FOLDER.fullmatch(path.name) is not None)
        or any((path / name).is_file() for name in (MARKER, "pyvenv.cfg"))
        or _holds(path, "matrix")
        or _holds(path, "subject")
        or ((path / "plan.json").is_file() and any(path.glob(f"*/{MARKER}")))
    )


def _own_output(app: AppSource) -> list[Path]:
    """`static` and `output` may also name sources, such as public/, so a folder needs a second sign."""
    definition = app.definition
    if not definition.build:
        return []
    ignore_file = app.folder / ".gitignore"
    lines = ignore_file.read_text(errors="replace").splitlines() if ignore_file.is_file() else []
    generated = _USUAL_OUTPUT | {line.strip().strip("/") for line in lines}
    found = [app.folder / name for name in _TOOL_CACHES]
    for kept in map(PurePosixPath, [definition.static] if definition.static else definition.output or ["dist"]):
        found += [app.folder / path for path in (kept, *kept.parents[:-1]) if str(path) in generated]
    return found


def _definitions_in(folder: Path) -> list[Path]:
    """compatctl's own files, where the app's folder is also the folder of matrix.yaml."""
    found = [path for path in folder.iterdir() if _is_yaml(path.name, "app") or _is_yaml(path.name, "matrix")]
    if _holds(folder, "matrix"):
        found += [folder / name for name in ("results", "scenarios", "subjects")]
        found += [path for path in folder.glob("apps/*") if _holds(path, "app")]
        found += [path for path in folder.glob("layers/*/*") if _holds(path, "layer")]
    return found


def _is_yaml(name: str, stem: str) -> bool:
    return name.lower() in [stem + suffix for suffix in YAML_SUFFIXES]


def _holds(folder: Path, stem: str) -> bool:
    return any((folder / (stem + suffix)).is_file() for suffix in YAML_SUFFIXES)
