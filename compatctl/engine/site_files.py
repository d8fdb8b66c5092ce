"""Finds on this machine what a check's plan names."""

from pathlib import Path

from compatctl.builders.files import list_files
from compatctl.builders.hashing import hash_files
from compatctl.builders.materials import SiteFiles
from compatctl.errors import UsageError
from compatctl.plan.target import Target
from compatctl.store.folder import RunFolder


def folder_hash(folder: Path) -> str:
    """Without node_modules, which may be very large."""
    return hash_files(list_files(folder, lambda path: path.name in (".git", "node_modules") or _is_a_run(path)))


def _is_a_run(path: Path) -> bool:
    return (path / ".compatctl-lock").exists() or (path / "plan.json").is_file()


def site_files(target: Target, recording: Path, reset: str | None, start: Path = Path()) -> SiteFiles:
    sides = [side for side in (target.own, target.base) if side and side.folder_hash]
    folders = {side.origin: (start / side.given).resolve() for side in sides}
    suite = (start / target.suite).resolve() if target.suite else None
    return SiteFiles(recording=recording.resolve(), folders=folders, suite=suite, reset=reset)


def stored_site_files(target: Target, folder: RunFolder, reset: str | None) -> SiteFiles:
    """The plan's paths start where the check was started: often here, or above its folder."""
    if target.is_live and not reset:
        raise UsageError(f"{folder.path} was checked on a live backend. Start it, and give --reset again.")
    if not target.is_live and not folder.secrets_file.is_file():
        raise UsageError(f"{folder.secrets_file} is missing, and has the recording. Copy it from where it was made.")
    for start in (Path.cwd(), *folder.path.resolve().parents):
        files = site_files(target, folder.secrets_file, reset, start)
        hashes = {side.origin: side.folder_hash for side in (target.own, target.base) if side}
        if all(path.is_dir() and folder_hash(path) == hashes[origin] for origin, path in files.folders.items()) and (
            files.suite is None or files.suite.exists()
        ):
            return files
    raise UsageError(
        f"{target.suite or target.own.given} has changed since {folder.path} was made, or is not found from here. "
        "Run this where the check was started, or check again."
    )
