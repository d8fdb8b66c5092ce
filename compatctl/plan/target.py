"""A real app as a plan has it: a built folder or a running app, and what recording it found."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from compatctl.definitions.app import AS_IT_IS, App
from compatctl.records.base import Stored
from compatctl.records.summary import Exploration, Writes
from compatctl.values import Network

CHECKED_APP = "app"
CHECK_PRESET = "check"
SERVED_APP = App.model_validate(AS_IT_IS)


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
    pattern: str = ""
    """For Playwright's --grep, since a loop makes several tests on one line."""
    group: tuple[str, ...] = ()
    """The places of the other tests of its serial group, which run with it."""
    needs: tuple["SuiteTest", ...] = ()
    """The tests of the projects that its own depends on."""


class Target(Stored):
    own: Side
    base: Side | None = None
    """Another build, which the controls then run on."""
    origins: tuple[str, ...] = ()
    """More of the backend's, which may be reached."""
    har_origins: tuple[str, ...] = ()
    """Those that only a HAR file answers for."""
    blocked: tuple[str, ...] = ()
    """Hosts that the app can do without."""
    has_har: bool = False
    is_live: bool = False
    """Every trial meets the backend itself, after --reset."""
    allows_writes: bool = False
    has_login: bool = False
    masks: tuple[str, ...] = ()
    prefix: str = ""
    """Before the name of each of its flows, in a run that may have several apps."""
    suite: str | None = None
    tests: dict[str, SuiteTest] = {}
    """By flow."""
    command: tuple[str, ...] = ()
    """The arguments that repeat the check."""

    def takes_writes(self, origin: str, *, of_crawl: bool) -> bool:
        return self.allows_writes or (is_loopback(origin) and (self.is_live or not of_crawl))

    @property
    def has_no_server(self) -> bool:
        sides = filter(None, (self.own, self.base))
        return not self.origins and all(side.folder_hash is not None for side in sides)


class RecordedFlow(Stored):
    date_ms: int
    """The page's date at the start of each trial."""
    random_seed: int
    needs_real_clock: bool = False
    backend_answers: bool = False
    """The crawl that found it had most of its calls answered."""
    opens_a_page: bool = True
    """A suite's test may only call the backend."""
    networks: tuple[Network, ...] | None = None
    """The bad ones that have a call of it to disturb. None where its calls are not known."""


class Recorded(Stored):
    """It differs from one recording to the next, and so is no part of what a plan asks for."""

    problem: str = ""
    """Why the app could not be installed, started or loaded."""
    flows: dict[str, RecordedFlow] = {}
    explorations: dict[int, Exploration] = {}
    """By seed."""
    writes: Writes = Writes()
    pages: tuple[str, ...] = ()
    app_code: float | None = None
    app_code_on_load: float | None = None
    """The shares of the app's functions that ran: in all of its flows, and by loading alone."""

    def __or__(self, other: "Recorded") -> "Recorded":
        return Recorded(
            problem=self.problem or other.problem,
            flows=other.flows | self.flows,
            explorations=other.explorations | self.explorations,
            writes=self.writes | other.writes,
            pages=tuple(sorted({*self.pages, *other.pages})),
            app_code=max(self.app_code or 0, other.app_code or 0) or None,
            app_code_on_load=self.app_code_on_load or other.app_code_on_load,
        )


def is_loopback(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return f".{host}".endswith(".localhost")
