"""The raw record of one page run."""

from collections import Counter
from typing import Literal

from pydantic import JsonValue

from compatctl.records.base import JournalLine, Stored
from compatctl.records.calls import CallResult, Program
from compatctl.values import ClockName, JsonObject

Ending = Literal[
    "completed",
    "build-failed",
    "boot-failed",
    "missed-step",
    "unsettled",
    "hung",
    "crashed",
    "unsupported",
    "needs-real-clock",
    "harness-error",
]
EventKind = Literal["step", "request", "answer", "message", "worker"]
COOKIE_HOURS = "cookie-hours"
"""The kind of storage that has the time left to each lasting cookie."""
SESSION_COOKIE = "; until the browser closes"
"""Follows the value of a cookie that does not last."""
CONSOLE_FLOOD = "a flood of logged lines"
"""Passing so many on is our work, so a page that runs out of time after it has not hung."""


class Element(Stored):
    tag: str
    attributes: dict[str, str] = {}
    value: str | None = None
    checked: bool | None = None
    visible: bool = True
    readings: tuple[str, ...] = ()
    """The scenario's readings that select this element."""
    children: tuple["Element | str", ...] = ()


class Rendered(Stored):
    """How one element looks at the end."""

    path: str
    """Names it alike in two visits."""
    locator: str
    parent: int | None = None
    in_root: bool = False
    is_reading: bool = False
    paints: bool = False
    text: str = ""
    """Outside the root; `dom` has the rest."""
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    """Left and top from its parent's, width and height."""
    style: dict[str, str] = {}
    """What differs from its parent's computed style."""
    drawing: str = ""
    reachable: bool | None = None
    """For a control."""


class Slot(Stored):
    """What one part of the page showed over time."""

    path: str
    kind: str
    """The path without positions, which the rows of a list share."""
    locator: str
    facet: str
    values: tuple[tuple[int, str | None], ...]
    """Each with the time at which it began. None while the part is not shown."""


class Screens(Stored):
    since_ms: int
    until_ms: int
    resolution_ms: int = 0
    slots: tuple[Slot, ...] = ()


class ApiCall(Stored):
    """A call as the backend received it. A socket message has the method MESSAGE."""

    method: str
    path: str
    query: tuple[tuple[str, str], ...] = ()
    body: JsonValue = None
    headers: dict[str, str] = {}
    route: str | None = None
    resource: str | None = None
    """The key of the server's state that it acts on, or else its path."""
    writes: bool = False
    poll: bool = False
    status: int | None = None
    """None if it was never answered."""
    during_load: bool = False
    on_leave: bool = False


class PageError(Stored):
    kind: Literal["uncaught", "console", "csp"]
    name: str = ""
    """The error's class, or the violated directive."""
    message: str


class CheckResult(Stored):
    name: str
    status: Literal["done", "timeout", "unsupported", "declined", "cut-short"] = "done"
    """The browser cannot do one that is unsupported. The subject's file has declined one that it is not meant for."""
    value: JsonValue = None


class Event(Stored):
    """One entry of the schedule."""

    at_ms: float
    """Since the first step could begin; negative while the page loads."""
    kind: EventKind
    what: str
    call: int | None = None
    """The index in `requests` of the call it belongs to."""


class Glance(Stored):
    """What a checked app showed once it had settled after a step."""

    after: str
    address: str
    text: str
    loads: int
    calls: int
    """Pages loaded and calls made so far."""


class Readiness(Stored, extra="allow"):
    """The subject's own account. It decides whether the subject was active, never whether the app was right.

    The rest of a probe's report is kept as it came, for whoever knows how to read it.
    """

    state: Literal["ready", "starting", "failed", "off"]
    reason: str = ""
    mode: str | None = None
    config_held: bool | None = None
    """Whether the config that it can read back is the one it was given."""
    too_slow: str | None = None
    """Why it could not act in time."""


class Activity(Stored):
    """What the harness itself saw of the subject."""

    loaded: bool = False
    replaced: tuple[str, ...] = ()
    """Browser APIs that are no longer the native ones, whoever replaced them."""
    rewrapped: tuple[str, ...] = ()
    """Those known to be the subject's doing even where the framework replaces them too."""
    has_global: bool = False
    collector_hits: int = 0
    workers: int = 0
    overlay: bool = False


class TrialRecord(JournalLine):
    kind: Literal["trial"] = "trial"
    id: str
    group: str
    attempt: int
    clock: ClockName
    ending: Ending
    detail: str = ""
    """Why it did not complete."""
    slip_ms: float = 0
    """How late the latest of the harness's own sends was."""
    started: float = 0
    seconds: float = 0
    is_reused: bool = False
    """A control that an earlier run made."""
    browser: str = ""
    """Its name and version."""
    origin: str = ""
    dom: Element | None = None
    outside_root: tuple[str, ...] = ()
    screen: dict[str, tuple[str, ...]] = {}
    server: JsonObject = {}
    requests: tuple[ApiCall, ...] = ()
    other_calls: tuple[ApiCall, ...] | None = None
    """Those that the app's own server answered, and all that were sent on leaving."""
    uncompared_requests: int = 0
    """Reads of assets, and the traffic of the collector, the CDN and the lab."""
    rendered: tuple[Rendered, ...] | None = None
    screens: Screens | None = None
    page: dict[str, str] | None = None
    storage: dict[str, dict[str, str]] | None = None
    """By kind, then key, once the page has been left."""
    limits: tuple[str, ...] = ()
    """Limits of the harness that it hit. Something was then not recorded."""
    errors: tuple[PageError, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    programs: tuple[Program, ...] = ()
    """In the subject's record alone. Its controls ran the same ones."""
    calls: dict[str, CallResult] = {}
    """By each program's key."""
    schedule: tuple[Event, ...] = ()
    refused: tuple[str, ...] = ()
    """Outside addresses that the page tried to reach."""
    refused_calls: tuple[str, ...] = ()
    """Those among them that a script called, as against assets."""
    unanswered: tuple[str, ...] = ()
    """Why calls to a checked app's backend got no real answer."""
    glances: tuple[Glance, ...] = ()
    server_rendered: bool | None = None
    conditions_unmet: tuple[str, ...] = ()
    activity: Activity = Activity()
    probe: Readiness | None = None
    is_first_visit: bool = False
    input_cpu_ms: int | None = None
    """On a first visit: the most that one input cost the main thread."""
    screenshot: str | None = None
    """A PNG in base64, taken on the first re-run and on a first visit."""
    measured: dict[str, JsonObject] = {}
    """What each instrument read, by its name."""
    originals: dict[str, str] = {}
    """The secret that each mask stands for, if the spec asked. Such a record is never stored."""

    @property
    def is_of_checked_app(self) -> bool:
        """Its steps wait for the page to rest, partly in real time, so its times do not repeat."""
        return bool(self.glances)


class Noise(Stored):
    """How often controls strayed from the usual one."""

    controls: int = 0
    strays: dict[str, int] = {}
    """By the difference's name."""

    def __add__(self, other: "Noise") -> "Noise":
        return Noise(controls=self.controls + other.controls, strays=Counter(self.strays) + Counter(other.strays))


class RetryRecord(JournalLine):
    """Grants a group's undecided pairs more attempts."""

    kind: Literal["retry"] = "retry"
    group: str
    after_attempt: int
    noise: dict[str, Noise] = {}
    """By cell: what the controls of the row's other seeds showed."""


class CauseRecord(JournalLine):
    """What putting patched members back showed about a pair's differences."""

    kind: Literal["cause"] = "cause"
    group: str
    members: dict[str, tuple[str, ...]]
    """By the difference's name: the fewest whose return ends it. None where no such members were found."""
    lines: dict[str, str] = {}
    """By each patched member: `file:line` of its patch."""
    trials: int = 0


GroupRecord = TrialRecord | RetryRecord | CauseRecord
