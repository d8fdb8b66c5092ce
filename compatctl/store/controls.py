"""Controls, confirmed differences and searches for causes, which a later run may take in place of the same trials."""

import gzip
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from compatctl.builders.cache import CONTROLS, cache_root
from compatctl.builders.files import list_files
from compatctl.builders.hashing import hash_files
from compatctl.plan.spec import TrialSpec
from compatctl.records.trial import CauseRecord, ConfirmedRecord, TrialRecord
from compatctl.store.folder import write_atomically
from compatctl.values import hash_value

MOST_BYTES = 256_000_000
PUTS_BETWEEN_TRIMS = 2000

Record = TypeVar("Record", TrialRecord, CauseRecord, ConfirmedRecord)


@cache
def harness_hash() -> str:
    return hash_files(list_files(Path(__file__).parents[1], lambda path: path.name in ("__pycache__", "builtin")))


def record_key(spec: TrialSpec, build_key: str, browser_version: str, *more: str) -> str:
    return hash_value([spec.key, build_key, browser_version, harness_hash(), *more])[:40]


class ControlStore:
    """One file for each record, so runs share it without a lock. A file that cannot be read or written is no error."""

    def __init__(self, most_bytes: int = MOST_BYTES, folder: Path | None = None) -> None:
        self._folder, self._most_bytes, self._puts = folder or cache_root() / CONTROLS, most_bytes, 0

    def get(self, key: str, kind: type[Record]) -> Record | None:
        with suppress(OSError, EOFError, ValueError, zlib.error):
            record = kind.model_validate_json(gzip.decompress(self._file(key).read_bytes()))
            os.utime(self._file(key))
            return record
        return None

    def put(self, key: str, record: Record) -> None:
        with suppress(OSError):
            write_atomically(self._file(key), gzip.compress(record.model_dump_json(exclude_defaults=True).encode(), 1))
        self._puts += 1
        if self._puts >= PUTS_BETWEEN_TRIMS:
            self.trim()

    def drop(self, key: str) -> None:
        with suppress(OSError):
            self._file(key).unlink()

    def trim(self) -> None:
        """Removes the least recently used, down to the limit."""
        files = []
        for file in self._folder.glob("*.json.gz*") if self._puts else ():
            with suppress(OSError):
                files.append((file.stat(), file))
        room, self._puts = self._most_bytes, 0
        for facts, file in sorted(files, key=lambda each: -each[0].st_mtime_ns):
            if (room := room - facts.st_size) < 0:
                with suppress(OSError):
                    file.unlink()

    def _file(self, key: str) -> Path:
        return self._folder / f"{key}.json.gz"
