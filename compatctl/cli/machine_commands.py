"""doctor and clean."""

import shutil
from collections.abc import Callable

import typer

from compatctl.cli.output import show
from compatctl.errors import Exit, UsageError
from compatctl.matrix.base import BrowserName

LEAST_FREE_BYTES = 2 << 30


def doctor() -> None:
    """Check that this machine has what a run needs, and say how to get what it lacks."""
    from compatctl.builders.cache import cache_root
    from compatctl.builders.engine import engine_status
    from compatctl.builders.node import host_node, host_npm, node_version
    from compatctl.run.job import default_workers
    from compatctl.run.planning import Sources, load_definitions
    from compatctl.trial.browsers import browser_version, find_browser

    def browser(name: BrowserName) -> str:
        found = find_browser(name)
        return f"{browser_version(found)} at {found.executable}"

    def engine() -> str:
        answers, text = engine_status()
        if not answers:
            raise UsageError(text)
        return text

    def definitions() -> str:
        catalog = load_definitions(Sources()).catalog
        return f"{len(catalog.apps)} apps, {len(catalog.scenarios)} scenarios, {len(catalog.subject_files)} subjects"

    def cache() -> str:
        cache_root().mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(cache_root()).free
        if free < LEAST_FREE_BYTES:
            raise UsageError(f"{cache_root()} has {free >> 20} MB free. Make room, or set COMPATCTL_CACHE.")
        return f"{cache_root()}, {free >> 30} GB free"

    checks: list[tuple[str, bool, Callable[[], str]]] = [
        ("definitions", True, definitions),
        ("chromium", True, lambda: browser("chromium")),
        ("node", True, lambda: f"{node_version(host_node())} at {host_node()}"),
        ("npm", True, lambda: str(host_npm())),
        ("cache", True, cache),
        ("workers", True, lambda: f"{default_workers()} by default"),
        ("containers", False, engine),
        ("firefox", False, lambda: browser("firefox")),
        ("webkit", False, lambda: browser("webkit")),
    ]
    is_ready = True
    for name, is_needed, look in checks:
        try:
            show(f"ok       {name:12} {look()}")
        except (UsageError, OSError) as error:
            is_ready &= not is_needed
            show(f"{'MISSING' if is_needed else 'optional':8} {name:12} {error}")
    raise typer.Exit(Exit.PASSED if is_ready else Exit.USAGE)


def clean() -> None:
    """Remove cached builds and leftover containers. Runs are kept."""
    from compatctl.builders import clean as cleaning

    cleaning.clean(show)
