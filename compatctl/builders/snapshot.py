"""A packed subject: a folder that holds everything needed to install it again, on any machine."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from compatctl.builders.cache import explaining_disk_errors
from compatctl.builders.files import list_files, read_json_object
from compatctl.builders.hashing import hash_files
from compatctl.definitions.subject import Subject
from compatctl.errors import UsageError
from compatctl.records.provenance import SubjectInfo

MARKER = "subject-snapshot.json"
SNAPSHOT_FORMAT = 1
DEFAULT_VARIANT = "default"


@dataclass(frozen=True)
class PackedSubject:
    definition: Subject
    """Its paths are relative to `folder`, and its versions are exact."""
    info: SubjectInfo
    folder: Path


def snapshot_hash(folder: Path) -> str:
    _require_snapshot(folder)
    with explaining_disk_errors():
        return hash_files(list_files(folder, lambda path: path.name == ".DS_Store"))


def app_variant(app: str) -> str:
    return f"app-{app}"


def install_files(packed: PackedSubject, app: str | None) -> dict[str, Path]:
    """The package.json, lock file and tarballs for one app, by their names in the folder where npm runs."""
    _require_snapshot(packed.folder)
    own = packed.definition.apps.get(app or "")
    variant = app_variant(app) if app and own and own.packages is not None else DEFAULT_VARIANT
    return variant_files(packed.folder, variant)


def variant_files(folder: Path, variant: str) -> dict[str, Path]:
    files = list_files(folder / "installs" / variant)
    specs = read_json_object(files["package.json"])["dependencies"].values()
    tarballs = [spec.removeprefix("file:") for spec in specs if spec.startswith("file:")]
    return files | {name: folder / name for name in tarballs}


def entry_files(packed: PackedSubject, app: str) -> tuple[str, dict[str, Path]]:
    """The entry's name among the files that it needs."""
    own = packed.definition.apps.get(app)
    parts = PurePosixPath(own.entry if own and own.entry else packed.definition.entry).parts
    return "/".join(parts[2:]), list_files(packed.folder.joinpath(*parts[:2]))


def _require_snapshot(folder: Path) -> None:
    if not (folder / MARKER).is_file():
        raise UsageError(f"{folder} does not hold a packed subject. Copy the plan's whole folder, or plan again.")
