"""Checks that this machine has what a run needs."""

import shutil
import subprocess
import sys
from collections.abc import Callable

from compatctl.browser.installed import HEADLESS_SHELL, BrowserMissing, browser_version, find_browser, install_command
from compatctl.builders.cache import cache_root
from compatctl.builders.engine import engine_status
from compatctl.builders.node import host_node, host_npm, node_version
from compatctl.engine.local import default_workers
from compatctl.engine.planning import load_definitions
from compatctl.errors import UsageError
from compatctl.records.plan import Sources
from compatctl.values import BrowserName

LEAST_FREE_BYTES = 2 << 30


def lacks_browser() -> bool:
    try:
        find_browser("chromium")
    except BrowserMissing:
        return True
    return False


def install_browser() -> None:
    if subprocess.run(install_command(HEADLESS_SHELL), stdout=sys.stderr).returncode:
        raise UsageError(
            "The browser was not installed, for the reason above. Check the network, "
            "or install Chrome or Chromium with your package manager."
        )


def examine(show: Callable[[str], None]) -> bool:
    """Whether it has all that is needed."""

    def browser(name: BrowserName) -> str:
        found = find_browser(name)
        return f"{browser_version(found)} at {found.executable}"

    def engine() -> str:
        answers, text = engine_status()
        if not answers:
            raise UsageError(text)
        return text

    def definitions() -> str:
        catalog = load_definitions(Sources()).catalog.sound()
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
    return is_ready
