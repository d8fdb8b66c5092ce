"""Turns one of a subject's npm specs into a checked package."""

import base64
import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compatctl.builders.archives import BadArchiveError, unpack, write_reproducibly
from compatctl.builders.builder import Builder
from compatctl.builders.cache import cache_key, cached, scratch_folder
from compatctl.builders.files import copy_files, list_files, read_json_object
from compatctl.builders.hashing import hash_file, hash_files
from compatctl.builders.logs import describe_failure
from compatctl.builders.processes import output_of
from compatctl.builders.registry import fetch_with_tarball
from compatctl.builders.versions import check_package_name, check_registry_spec
from compatctl.errors import UsageError
from compatctl.records.provenance import PackageInfo

TARBALL_SUFFIXES = (".tgz", ".tar.gz", ".tar")


@dataclass(frozen=True)
class Package:
    info: PackageInfo
    stand_in: bool
    tarball: Path | None
    """What a snapshot must carry. None for a package of the registry."""


def looks_like_path(spec: str) -> bool:
    return spec.startswith((".", "/", "~/", "file:")) or spec.lower().endswith(TARBALL_SUFFIXES)


def resolve_package(name: str, spec: str, start: Path, required: Sequence[str], builder: Builder) -> Package:
    """A relative path in `spec` begins at `start`."""
    check_package_name(name)
    spec = spec.removeprefix(f"{name}@")
    written = spec.removeprefix("file:")
    path = start / (Path(written).expanduser() if written.startswith("~/") else written)
    is_path = looks_like_path(spec) or "/" in spec or (spec and (path / "package.json").is_file())
    if "://" in spec or spec.startswith(("npm:", "github:")):
        raise UsageError(f"{name}: {spec!r} is not supported. Give an npm version or tag, a tarball or a folder.")
    info = PackageInfo(name=name, version="", origin="registry", digest="")
    tarball = None
    if not is_path:
        check_registry_spec(name, spec)
        content, fetched = fetch_with_tarball(f"{name}@{spec}", builder)
        info = info.model_copy(update={"digest": _integrity(fetched)})
    elif path.is_dir():
        content, tarball = _pack_folder(path, builder)
        info = info.model_copy(update={"origin": "folder", "digest": hash_file(tarball), **_git_state(path)})
    elif path.is_file():
        content, tarball = _open_tarball(path, builder)
        info = info.model_copy(update={"origin": "tarball", "digest": hash_file(tarball)})
    else:
        raise UsageError(f"{name}: there is no tarball or folder {path}. Correct the path.")
    version, stand_in = _inspect(content, name, required, str(path) if is_path else f"{name}@{spec}")
    return Package(info.model_copy(update={"version": version}), stand_in, tarball)


def _inspect(content: Path, name: str, required: Sequence[str], shown: str) -> tuple[str, bool]:
    try:
        manifest = read_json_object(content / "package.json")
    except UsageError:
        manifest = {}
    if not isinstance(manifest.get("name"), str) or not isinstance(manifest.get("version"), str):
        raise UsageError(f"{shown} has no valid package.json with a name and a version. Give what `npm pack` makes.")
    if manifest["name"] != name:
        raise UsageError(f"{shown} holds the package {manifest['name']!r}, not {name!r}. Give a build of {name}.")
    if missing := [file for file in required if not (content / file).exists()]:
        raise UsageError(
            f"{shown} lacks {', '.join(missing)}, so it is not the {name} that this subject was written for. "
            "Build the package first, check `files` in its package.json, or give another version."
        )
    needs = (manifest.get(key) for key in ("dependencies", "optionalDependencies", "peerDependencies"))
    specs = (str(spec) for each in needs if isinstance(each, dict) for spec in each.values())
    if inner := next((spec for spec in specs if spec.startswith(("workspace:", "catalog:"))), None):
        raise UsageError(
            f"{shown} depends on {inner!r}, which only its own workspace can resolve. "
            "Give the tarball that `pnpm pack` or `yarn pack` makes."
        )
    marker = manifest.get("compatctl")
    return manifest["version"], isinstance(marker, dict) and marker.get("standIn") is True


def _integrity(tarball: Path) -> str:
    with tarball.open("rb") as file:
        return "sha512-" + base64.b64encode(hashlib.file_digest(file, "sha512").digest()).decode()


def _open_tarball(path: Path, builder: Builder) -> tuple[Path, Path]:
    def fill(into: Path) -> None:
        shutil.copyfile(path, into / "package.tgz")
        _unpack_package(into / "package.tgz", into / "package", path)

    entry = cached("tarball", cache_key(hash_file(path)), fill, builder.stopped)
    return entry / "package", entry / "package.tgz"


def _pack_folder(folder: Path, builder: Builder) -> tuple[Path, Path]:
    manifest = read_json_object(folder / "package.json")
    if not manifest:
        raise UsageError(f"{folder} has no package.json. Give the package's own folder.")
    bundles = manifest.get("bundleDependencies") or manifest.get("bundledDependencies")
    skipped = {".git", ".npmrc"} if bundles else {".git", ".npmrc", "node_modules"}
    files = list_files(folder, lambda path: path.name in skipped)

    def fill(into: Path) -> None:
        with scratch_folder() as scratch, builder.workspace() as workspace:
            copy_files(files, scratch / "source")
            workspace.put(scratch / "source", "source")
            script = "npm pack --ignore-scripts --loglevel=error ./source && mv ./*.tgz package.tar.gz"
            finished = workspace.run(["sh", "-c", script])
            if not finished.ok:
                advice = "Make `npm pack --ignore-scripts` work in that folder."
                raise UsageError(describe_failure(f"Packing {folder}", finished, workspace.root, advice))
            workspace.take("package.tar.gz", scratch / "package.tgz")
            _unpack_package(scratch / "package.tgz", into / "package", folder)
        packed = {f"package/{name}": path for name, path in list_files(into / "package").items()}
        write_reproducibly(packed, into / "package.tar")

    entry = cached("folder", cache_key(hash_files(files)), fill, builder.stopped)
    return entry / "package", entry / "package.tar"


def _unpack_package(tarball: Path, target: Path, shown: Path) -> None:
    try:
        # npm itself drops links when it installs a package.
        unpack(tarball, target, keep_links=False)
    except BadArchiveError as error:
        raise UsageError(f"{shown} cannot be used: {error}. Make it again with `npm pack`.") from None


def _git_state(folder: Path) -> dict[str, object]:
    git = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false"]
    # An ignored folder, such as a virtual environment, does not belong to the repository around it.
    if output_of([*git, "check-ignore", "package.json"], folder):
        return {}
    commit = output_of([*git, "rev-parse", "HEAD"], folder)
    changes = output_of([*git, "status", "--porcelain", "--untracked-files=normal", "--", "."], folder)
    return {"commit": commit, "dirty": bool(changes)} if commit and changes is not None else {}
