"""Hashes that depend on names and content alone, so that they agree between machines."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from compatctl.values import hash_value


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(files: Mapping[str, Path]) -> str:
    return hash_value({name: hash_file(path) for name, path in files.items()})
