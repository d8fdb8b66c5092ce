"""A lease tells `clean` what a living process uses. The system releases its lock however the process ends."""

import atexit
import os
import threading
import uuid
from pathlib import Path

from filelock import FileLock, Timeout


class Lease:
    def __init__(self, cache: Path) -> None:
        self.name = uuid.uuid4().hex[:12]
        self.path = cache / "leases" / f"{self.name}.lock"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.path, thread_local=False)
        self._lock.acquire()
        self._entries: set[str] = set()
        atexit.register(self._end, os.getpid())

    def hold(self, entry: str) -> None:
        if entry not in self._entries:
            with self.path.with_suffix(".entries").open("a") as file:
                file.write(entry + "\n")
            self._entries.add(entry)

    def _end(self, owner: int) -> None:
        if owner == os.getpid():
            self._lock.release()
            forget(self.path)


_leases: dict[tuple[Path, int], Lease] = {}
_leases_lock = threading.Lock()


def own_lease(cache: Path) -> Lease:
    with _leases_lock:
        key = (cache, os.getpid())
        if key not in _leases or not _leases[key].path.exists():
            _leases[key] = Lease(cache)
        return _leases[key]


def is_alive(lease: Path) -> bool:
    if not lease.is_file():
        return False
    try:
        with FileLock(lease, blocking=False):
            return False
    except (Timeout, PermissionError):
        return True


def entries_held_by_others(cache: Path) -> set[str]:
    own = _leases.get((cache, os.getpid()))
    held: set[str] = set()
    for listing in (cache / "leases").glob("*.entries"):
        if not (own and own.name == listing.stem) and is_alive(listing.with_suffix(".lock")):
            try:
                held.update(listing.read_text().split())
            except FileNotFoundError:
                continue
    return held


def forget(lease: Path) -> None:
    lease.with_suffix(".entries").unlink(missing_ok=True)
    lease.unlink(missing_ok=True)
