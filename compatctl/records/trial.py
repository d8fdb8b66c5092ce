"""The raw record of one page run."""

from typing import Literal

from pydantic import JsonValue

from compatctl.records.base import JournalLine, Stored
from compatctl.records.calls import CallResult, Program
from compatctl.records.page import Element, Observation, Storage
from compatctl.values import ClockName, Fault, JsonObject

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
Fate = Literal["sent", "held-back"]
EventKind = Literal["step", "request", "answer", "message", "worker"]
PLANTED = "compatctl-"
"""Begins the name of all that the harness leaves in a tab's storage, as an earlier visit might have."""
COOKIE_HOURS = "cookie-hours"
"""The kind of storage that has the time left to each lasting cookie."""
SESSION_COOKIE = "; until the browser closes"
"""Follows the value of a cookie that does not last."""
NOT_RECORDED = "it was not recorded"
GAVE_UP = "gave-up"
"""The fact of a page that tells which step a bad network kept the user from taking."""
NO_PAGE = "the test opened no page of the app, or was skipped"
CONSOLE_FLOOD = "a flood of logged lines"
"""Passing so many on is our work, so a page that runs out of time after it has not hung."""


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
    """Only those that changed."""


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
    step: int = 0
    """How many of the steps had begun."""
    is_page: bool = False
    """It loads a page, and was not made by a script."""
    staged: Fault | None = None
    """How the harness made it fail. A lost commit was stored all the same."""
    is_unrecorded: bool = False
    """A real app's recording has no answer to it. Noted only in a run with bad networks."""
    is_guessed: bool = False
    """Its answer was recorded for another address, or after other writes. Noted only in a run with bad networks."""
    fate: Fate | None = None
    """For a write of a real app: whether it reached a server. None if a recording answered."""


class PageError(Stored):
    kind: Literal["uncaught", "console", "csp", "missing-worker"]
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
    elements: tuple[Element, ...] = ()
    steps: tuple[Observation, ...] = ()
    is_partial: bool = False
    """It ran only some of the steps, checks or programs, to confirm what had differed."""
    outside_root: tuple[str, ...] = ()
    screen: dict[str, tuple[str, ...]] = {}
    server: JsonObject = {}
    requests: tuple[ApiCall, ...] = ()
    other_calls: tuple[ApiCall, ...] | None = None
    """Those that the app's own server answered, and all that were sent on leaving."""
    uncompared_requests: int = 0
    """Reads of assets, and the traffic of the collector, the CDN and the lab."""
    screens: Screens | None = None
    page: dict[str, str] | None = None
    storage: Storage | None = None
    """Once the page has been left."""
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
    """Those among them that were scripts or calls, unless the user has blocked their host."""
    assumptions: tuple[str, ...] = ()
    """What the harness had to take for granted, since a recording does not tell."""
    refused_by_cors: tuple[str, ...] = ()
    unanswered: tuple[str, ...] = ()
    """Why calls to a checked app's backend got no real answer."""
    server_rendered: bool | None = None
    conditions_unmet: tuple[str, ...] = ()
    was_offline: bool = False
    was_pressed_again: bool = False
    """These two tell of a bad network, and not of the flow's own steps."""
    activity: Activity = Activity()
    probe: Readiness | None = None
    is_first_visit: bool = False
    screenshot: str | None = None
    """A PNG in base64, taken on the first re-run and on a first visit."""
    measured: dict[str, JsonObject] = {}
    """What each instrument read, by its name."""
    secrets: tuple[str, ...] = ()
    """Passwords that were typed, and tokens that the backend gave out. Masking empties it."""
    masked_with: str = ""
    """Names the key of its masks, if it has any."""
    oracle: JsonObject | None = None
    """That of a user's scenario, with the record's own masks."""
    originals: dict[str, str] = {}
    """The secret that each mask stands for, if the spec asked. Such a record is never stored."""

    @property
    def has_root(self) -> bool:
        return any(element.is_root for element in self.elements)


class RetryRecord(JournalLine):
    """Grants a group's undecided pairs more attempts."""

    kind: Literal["retry"] = "retry"
    group: str
    after_attempt: int


class ConfirmedRecord(JournalLine):
    """Those of a group's differences that other groups, or the same one in an earlier run, have confirmed."""

    kind: Literal["confirmed"] = "confirmed"
    group: str
    differences: tuple[tuple[str, str], ...]
    """Each one's name and fingerprint."""


class CauseRecord(JournalLine):
    """What putting patched members back showed about a pair's differences."""

    kind: Literal["cause"] = "cause"
    group: str
    members: dict[str, tuple[str, ...]]
    """By what a difference is sought as: the fewest whose return ends it. Empty where none were found."""
    lines: dict[str, str] = {}
    """By each patched member, each error's message and each key of `code`: `file:line` in the subject."""
    code: dict[str, str] = {}
    """By what a difference is sought as: code that was seen to show it."""
    brought_by: dict[str, str] = {}
    """By what an error is sought as: the key of the `code` that was seen to bring it."""
    after_empty_reply: tuple[str, ...] = ()
    """The errors that end when the collector does not answer."""
    trials: int = 0


GroupRecord = TrialRecord | RetryRecord | ConfirmedRecord | CauseRecord
