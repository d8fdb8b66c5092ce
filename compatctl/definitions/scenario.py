"""A scenario file: the user's steps, the backend's routes, and the oracle."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from compatctl.definitions.base import Definition, InnerPath, MillisecondRange, Milliseconds, Name, UrlPath
from compatctl.definitions.selectors import Selector
from compatctl.definitions.step import Locator, Step
from compatctl.errors import suggest
from compatctl.values import Change, ClockName, JsonObject, Window

# Chromium charges every load 10 ms of virtual time, so no answer can be modelled as quicker.
LEAST_LATENCY_MS = 10
REQUEST_PATTERN = r"(GET|HEAD|POST|PUT|PATCH|DELETE) /\S*"

Effect = Literal["get", "find", "search", "append", "update", "remove", "increment"]
WRITING_EFFECTS = ("append", "update", "remove", "increment")


def _check_latency(latency: tuple[int, int] | None) -> tuple[int, int] | None:
    if latency and latency[0] < LEAST_LATENCY_MS:
        raise ValueError(f"a latency is at least {LEAST_LATENCY_MS} ms")
    return latency


class Case(Definition):
    """What differs for calls with certain arguments."""

    args: JsonObject
    """The arguments that it is for."""
    latency: MillisecondRange | None = None
    """In place of the route's."""
    fault: Annotated[int, Field(ge=400, le=599)] | None = None
    """Answer with this status and change nothing."""
    lost_commit: bool = False
    """The write is stored, and then answered with `fault`, by default 502."""
    times: int | None = Field(default=None, ge=1)
    """Only so many of these calls fail, and the later ones succeed. By default all fail."""
    reply: JsonValue = None
    """In place of the route's."""

    _latency = field_validator("latency")(_check_latency)

    @model_validator(mode="after")
    def _counts_a_fault(self) -> Self:
        if self.times and not (self.fault or self.lost_commit):
            raise ValueError("`times` goes with `fault` or `lost_commit`")
        return self


class Race(Definition):
    """Calls that compete for the same data. Their latencies are redrawn until the answers are well apart."""

    calls: tuple[JsonObject, ...] = Field(min_length=2, max_length=50)
    """The arguments of each call, in the order of sending."""
    every_ms: Milliseconds
    """The time between two of them."""


class Stream(Definition):
    """Answer with server-sent events; the route's effect makes each message."""

    every_ms: Annotated[int, Field(ge=LEAST_LATENCY_MS)]
    """The time between two messages."""
    times: int = Field(ge=1, le=1000)
    """How many."""


class Route(Definition):
    request: str = Field(json_schema_extra={"pattern": f"^{REQUEST_PATTERN}$"})
    """A method and a path, such as `PATCH /api/todos/{id}`."""
    latency: MillisecondRange = (40, 80)
    """The least and most milliseconds, at least 10. Drawn from the seed, the same for every side."""
    do: Effect | None = None
    """Its effect on `data`."""
    data: str | None = None
    """The key of `state` that `do` acts on."""
    limit: int | None = None
    """With `increment`: the highest value."""
    reply: JsonValue = None
    """A fixed answer, in which {name} stands for an argument."""
    status: int = Field(default=200, ge=200, le=599)
    """Of the answer."""
    cases: tuple[Case, ...] = ()
    """The first whose `args` all match applies."""
    race: Race | None = None
    """Competing calls, whose answers are kept 40 ms apart so that jitter cannot reorder them."""
    poll: bool = False
    """Asked for on a timer, so the number of calls is not compared on the real clock."""
    stream: Stream | None = None
    """Answer with server-sent events, each made by the effect."""

    _latency = field_validator("latency")(_check_latency)

    @field_validator("request")
    @classmethod
    def _is_a_method_and_a_path(cls, request: str) -> str:
        if not re.fullmatch(REQUEST_PATTERN, request):
            raise ValueError("write GET, HEAD, POST, PUT, PATCH or DELETE, a space and a path, as in `GET /api/items`")
        return request

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.do is None) != (self.data is None):
            raise ValueError("`do` and `data` go together")
        names = re.findall(r"\{([^}]*)\}", self.path)
        if "?" in self.path or len(set(names)) != len(names) or not all(name.isidentifier() for name in names):
            raise ValueError("write the path without a query, and give each {argument} in it a plain name of its own")
        if not self.writes and any(case.lost_commit for case in self.cases):
            raise ValueError("`lost_commit` is for a route that writes; give a read a `fault`")
        return self

    @property
    def method(self) -> str:
        return self.request.split(" ")[0]

    @property
    def path(self) -> str:
        return self.request.split(" ")[1]

    @property
    def is_asked_once(self) -> bool:
        return not (self.poll or self.stream)

    @property
    def writes(self) -> bool:
        if not self.is_asked_once:
            return False
        return self.do in WRITING_EFFECTS if self.do else self.method not in ("GET", "HEAD")


class EndState(Definition):
    screen: dict[Name, tuple[str, ...]] = {}
    """The texts of the visible elements of each reading."""
    server: JsonObject = {}
    """The values of keys of the server's state."""

    @model_validator(mode="after")
    def _can_be_missed(self) -> Self:
        if not self.screen and not self.server:
            raise ValueError("an ending needs `screen` or `server`")
        return self


class Oracle(Definition):
    right: EndState
    """The ending without a bug. All that it lists must be equal."""
    wrong: tuple[EndState, ...] = ()
    """The endings of the app's own latent bug."""


class InjectedFault(Definition):
    """A finding with one of these triggers and diagnoses names a fault that the scenario injects."""

    triggers: tuple[str, ...]
    """As in the probe's findings."""
    diagnoses: tuple[str, ...]
    """As in the probe's findings."""


class Scenario(Definition):
    """What the user does, how the backend answers, and how the app should end."""

    title: str = ""
    """Shown in reports."""
    view: Name | None = None
    """Runs on the layers that offer this view."""
    apps: tuple[Name, ...] = ()
    """Runs on these apps only."""
    url: UrlPath | None = None
    """The page to open, in place of the app's."""
    clock: ClockName | None = None
    """`real` for a scenario that waits on work which virtual time does not cover."""
    window: Window | None = None
    """`wide` is 1280 by 800, and `phone` 390 by 844. By default 800 by 600."""
    boot: bool = False
    """Prefer this scenario for boot checks."""
    api: UrlPath = "/api/"
    """Requests under this prefix are API calls, even with no route."""
    graphql: InnerPath | None = None
    """A schema file, relative to this one, served at graphql under the API's prefix."""
    files: tuple[InnerPath, ...] = ()
    """Modules for `run_checks`, and those they import, relative to this file."""
    check_titles: dict[str, str] = {}
    """By a pattern over `check.field`: what the check does, such as "a fetch with a Blob". The first match counts."""
    check_changes: dict[str, Change] = {}
    """By such a pattern: what kind of change a difference there is, where its values do not tell."""
    check_code: dict[str, str] = {}
    """By a pattern over `check.field`: code that shows such a difference in a plain page. All that match are joined."""
    edge_checks: tuple[str, ...] = ()
    """Patterns over `check.field`, for checks that make an unusual or invalid call, or only inspect."""
    state: JsonObject = {}
    """The backend's data, fresh for each trial."""
    routes: dict[Name, Route] = {}
    """The API, by name. The first that matches answers."""
    steps: tuple[Step, ...] = Field(default=(), max_length=1000)
    """They begin when the app is ready and its first calls are answered."""
    screen: dict[Name, Selector] = {}
    """Named readings for the oracle: a selector each."""
    oracle: Oracle | None = None
    """How the app should end."""
    injects: InjectedFault | None = None
    """Findings that name the fault which it injects, and so are not false."""

    @model_validator(mode="after")
    def _refers_to_what_it_defines(self) -> Self:
        if self.view is None and not self.apps:
            raise ValueError("say where the scenario runs, with `view` or `apps`")
        for name, route in self.routes.items():
            if route.data is not None:
                _check_data(name, route, self.state)
        for ending in (self.oracle.right, *self.oracle.wrong) if self.oracle else ():
            for kind, used, defined in (("screen", ending.screen, self.screen), ("state", ending.server, self.state)):
                if unknown := set(used) - set(defined):
                    raise ValueError(f"the oracle reads {min(unknown)!r}, which `{kind}` does not define")
        if self.generates_calls and (len(self.steps) > 1 or self.clock != "real"):
            raise ValueError("`exercise` must be the only step, in a scenario with `clock: real`")
        for step in self.steps:
            if step.run_checks is not None and step.run_checks not in self.files:
                raise ValueError(f"list {step.run_checks!r} under `files`")
        return self

    @property
    def draws_by_seed(self) -> bool:
        routes = self.routes.values()
        bounds = (*(route.latency for route in routes), *(case.latency for route in routes for case in route.cases))
        return self.generates_calls or any(each and each[0] != each[1] for each in bounds)

    @property
    def generates_calls(self) -> bool:
        return any(step.exercise for step in self.steps)

    @property
    def runs_code(self) -> bool:
        """Its steps call the platform themselves, far more than an app does, and wrongly on purpose."""
        return any(step.run_checks or step.exercise for step in self.steps)

    @property
    def has_locators(self) -> bool:
        return any(isinstance(value, Locator) for step in self.steps for _, value in step)

    @property
    def uploads(self) -> list[str]:
        return [step.upload for step in self.steps if step.upload]

    @property
    def least_latency_ms(self) -> int:
        ranges = [route.latency for route in self.routes.values()]
        ranges += [case.latency for route in self.routes.values() for case in route.cases if case.latency]
        return min((least for least, _ in ranges), default=Route.model_fields["latency"].default[0])


def _check_data(name: str, route: Route, state: JsonObject) -> None:
    key = route.data or ""
    if key not in state:
        raise ValueError(f"route {name!r} acts on {key!r}, which is not in `state`. {suggest(key, state)}")
    value = state[key]
    if route.do == "increment":
        if not isinstance(value, int):
            raise ValueError(f"route {name!r} increments {key!r}, so that must be a whole number")
    elif route.do != "get" and not (isinstance(value, list) and all(isinstance(row, dict) for row in value)):
        raise ValueError(f"route {name!r} needs {key!r} to be a list of objects")
