"""Removes cache entries and containers that no living run uses."""

from collections.abc import Callable
from pathlib import Path

from filelock import Timeout

from compatctl.builders.cache import CONTROLS, HISTORY, STAMP, cache_root, entry_lock, explaining_disk_errors
from compatctl.builders.engine import LABEL, NoContainersError, connect, explaining_engine_errors, remove_container
from compatctl.builders.files import remove_tree
from compatctl.builders.leases import entries_held_by_others, forget, is_alive


def clean(say: Callable[[str], None]) -> None:
    with explaining_disk_errors():
        _clean_cache(cache_root(), say)
    try:
        say(f"Containers removed: {_clean_containers()}.")
    except NoContainersError as error:
        say(f"No containers were looked for: {error.cause}.")


def _clean_cache(root: Path, say: Callable[[str], None]) -> None:
    # COMPATCTL_CACHE may name a folder that holds other things, so only names of our own shape are touched.
    for scratch in (root / "scratch").glob("[0-9a-f]" * 12 + "-*"):
        if not is_alive(root / "leases" / f"{scratch.name.partition('-')[0]}.lock"):
            remove_tree(scratch)
    entries = sorted((root / "entries").glob("*-" + "[0-9a-f]" * 32))
    removed = sum(_remove_if_unused(entry, root) for entry in entries)
    for lease in (root / "leases").glob("[0-9a-f]" * 12 + ".entries"):
        if not is_alive(lease.with_suffix(".lock")):
            forget(lease.with_suffix(".lock"))
    kept = f" Kept {len(entries) - removed} that a running compatctl uses." if removed < len(entries) else ""
    say(f"Cache entries removed from {root}: {removed}.{kept}")
    controls, history = (list((root / name).glob(f"*{'[0-9a-f]' * 40}.json*")) for name in (CONTROLS, HISTORY))
    for file in (*controls, *history):
        file.unlink(missing_ok=True)
    say(f"Stored controls removed: {len(controls)}.")


def _remove_if_unused(entry: Path, root: Path) -> bool:
    try:
        with entry_lock(entry.name).acquire(blocking=False):
            # A run notes an entry in its lease before it takes this lock.
            if entry.name in entries_held_by_others(root):
                return False
            (entry / STAMP).unlink(missing_ok=True)
            remove_tree(entry)
    except Timeout:
        return False
    return True


def _clean_containers() -> int:
    client = connect()
    with explaining_engine_errors():
        found = client.api.containers(all=True, filters={"label": LABEL})
    orphans = [facts["Id"] for facts in found if not is_alive(Path(facts["Labels"][LABEL]))]
    for container in orphans:
        remove_container(client, container)
    client.close()
    return len(orphans)
