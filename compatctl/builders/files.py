"""Listing, copying and removing trees of files."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from compatctl.errors import UsageError


def list_files(folder: Path, skip: Callable[[Path], bool] = lambda _: False) -> dict[str, Path]:
    """Regular files by relative name. Links are followed, except those that lead back up."""
    found: dict[str, Path] = {}

    def visit(current: Path, prefix: str, above: tuple[Path, ...]) -> None:
        real = current.resolve()
        if any(parent.is_relative_to(real) for parent in above):
            return
        for path in sorted(current.iterdir()):
            if skip(path):
                continue
            if path.is_dir():
                visit(path, f"{prefix}{path.name}/", (*above, real))
            elif path.is_file():
                found[prefix + path.name] = path

    visit(folder, "", ())
    return found


def copy_files(files: Mapping[str, Path], into: Path) -> None:
    """The copies are writable, even where the sources are not."""
    into.mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        target = into / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        target.chmod(0o755 if source.stat().st_mode & 0o100 else 0o644)


def remove_tree(path: Path) -> None:
    """Also removes read-only folders, which some install scripts leave."""
    shutil.rmtree(path, ignore_errors=True)
    if not path.exists():
        return
    for parent, folders, _ in os.walk(path):
        for folder in (Path(parent, name) for name in folders):
            if not folder.is_symlink():
                with suppress(OSError):
                    folder.chmod(0o700)
    shutil.rmtree(path, ignore_errors=True)


def read_json_object(path: Path) -> dict[str, Any]:
    """Empty when there is no such file."""
    if not path.is_file():
        return {}
    try:
        value = json.loads(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON: {error}. Correct it.") from None
    if not isinstance(value, dict):
        raise UsageError(f"{path} must hold a JSON object. Correct it.")
    return value


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2, sort_keys=True) + "\n")
