"""What `compatctl check` tests in place of the matrix's apps: a built folder or a running app."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from compatctl.definitions.app import App
from compatctl.records.base import Stored

APP_NAME = "app"
SERVED_APP = App(static=".", entry="index.html", ready="body")
LOAD_FLOW = "load"
"""It has no steps, and is what the boot check opens."""


class Side(Stored):
    given: str
    """A folder, relative to where the check was started, or an address."""
    origin: str
    """The one that the browser sees."""
    folder_hash: str | None = None
    """None for a running app."""


class SuiteTest(Stored):
    id: str
    """Playwright's own."""
    place: str
    """Its file and line."""
    project: str
    title: str


class Target(Stored):
    own: Side
    base: Side | None = None
    """Another build, which the controls then run on."""
    origins: tuple[str, ...] = ()
    """More of the backend's, which may be reached."""
    har_origins: tuple[str, ...] = ()
    """Those that only a HAR file answers for."""
    has_har: bool = False
    is_live: bool = False
    """Every trial meets the backend itself, after --reset."""
    allows_writes: bool = False
    masks: tuple[str, ...] = ()
    date_ms: int
    """The page's date at the start of every trial."""
    suite: str | None = None
    tests: dict[str, SuiteTest] = {}
    """By flow."""
    command: tuple[str, ...] = ()
    """The arguments that repeat the check."""


def is_loopback(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")
