"""Hashes that depend on names and content alone, so that they agree between machines."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path


def hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(files: Mapping[str, Path]) -> str:
    return hash_value({name: hash_file(path) for name, path in files.items()})
