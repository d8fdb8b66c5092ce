"""The cache, which several runs may share. An entry counts only once its stamp lists what it holds."""

import errno
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from compatctl.builders.builder import BuilderError, StoppedError
from compatctl.builders.files import remove_tree
from compatctl.builders.leases import own_lease
from compatctl.values import hash_value

# Raise this when the same inputs would give an entry other content.
LAYOUT = 2
STAMP = "stamp.json"
CONTENT = "content"
CONTROLS, HISTORY = "controls", "history"
DISK_ADVICE = "Free some space (`compatctl clean` empties the cache), or set COMPATCTL_CACHE to another disk."


def cache_root() -> Path:
    chosen = os.environ.get("COMPATCTL_CACHE")
    return (Path(chosen).expanduser() if chosen else user_cache_path("compatctl")).resolve()


def cache_key(*inputs: object) -> str:
    return hash_value([LAYOUT, *inputs])[:32]


def entry_lock(name: str) -> FileLock:
    folder = cache_root() / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / f"{name}.lock")


@contextmanager
def explaining_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT) or os.strerror(errno.ENOSPC) in str(error):
            raise BuilderError(f"The disk is full. {DISK_ADVICE}") from None
        raise BuilderError(
            f"A file could not be read or written: {error}. "
            "Check that path; if it is in the cache, set COMPATCTL_CACHE to a writable folder."
        ) from None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """On the cache's disk, so that results move into the cache without a copy."""
    with explaining_disk_errors():
        root = cache_root()
        (root / "scratch").mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{own_lease(root).name}-", dir=root / "scratch"))
        try:
            yield folder
        finally:
            remove_tree(folder)


def cached(kind: str, key: str, fill: Callable[[Path], None], stopped: Event | None = None) -> Path:
    """The entry's folder, which `fill` makes if it is absent or damaged. It stays while this process lives."""
    name = f"{kind}-{key}"
    entry = cache_root() / "entries" / name
    with explaining_disk_errors():
        own_lease(cache_root()).hold(name)
        with _locked(name, stopped):
            if not _is_whole(entry):
                with scratch_folder() as scratch:
                    draft = scratch / "entry"
                    (draft / CONTENT).mkdir(parents=True)
                    fill(draft / CONTENT)
                    (draft / STAMP).write_text(json.dumps(dict(_sizes(str(draft / CONTENT), ""))))
                    remove_tree(entry)
                    entry.parent.mkdir(exist_ok=True)
                    draft.rename(entry)
    return entry / CONTENT


@contextmanager
def _locked(name: str, stopped: Event | None) -> Iterator[None]:
    lock = entry_lock(name)
    while True:
        try:
            lock.acquire(timeout=0.2)
            break
        except Timeout:
            if stopped and stopped.is_set():
                raise StoppedError from None
    try:
        yield
    finally:
        lock.release()


def _sizes(folder: str, prefix: str) -> Iterator[tuple[str, int]]:
    for item in list(os.scandir(folder)):
        if item.is_dir(follow_symlinks=False):
            yield from _sizes(item.path, f"{prefix}{item.name}/")
        else:
            yield prefix + item.name, item.stat(follow_symlinks=False).st_size


def _is_whole(entry: Path) -> bool:
    """Sizes catch what a power cut or a cache sweeper leaves: files that are empty, cut short or gone."""
    content = entry / CONTENT
    try:
        sizes = json.loads((entry / STAMP).read_bytes())
        return content.is_dir() and all(os.lstat(f"{content}/{name}").st_size == size for name, size in sizes.items())
    except (OSError, ValueError, AttributeError):
        return False
