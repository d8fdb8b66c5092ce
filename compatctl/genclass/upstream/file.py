"""The results file of GenClass's own harness, as far as we read it."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from compatctl.definitions.base import Name
from compatctl.errors import UsageError, first_problem
from compatctl.values import JsonObject

CONTROL, CONTROL_REPEAT = "off", "offR"
PROMISES = {"observe": "transparent", "guard": "never-worse", "heal": "never-worse"}
MOST_TRIALS = 1_000_000

Mode = Literal["off", "offR", "observe", "guard", "heal"]
Key = tuple[str, str, str, str, int]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel, protected_namespaces=(), defer_build=True)


class Meta(_Part):
    at: datetime | None = None
    runtime: str
    model: str | None = None
    model_name: str | None = None
    node: str | None = None
    chromium: str | None = None
    commit: str | None = None
    seeds: tuple[int, int]
    modes: tuple[Mode, ...]
    control: bool = True
    """Whether the control ran twice."""


class Status(_Part):
    state: str | None = None
    effective_mode: str | None = None


class Settle(_Part):
    settled: bool


class Event(_Part):
    k: str
    trigger: str | None = None
    action: str | None = None
    diagnosis: str | None = None
    ok: bool = True


class Store(_Part):
    source: str | None = None


class Trial(_Part):
    app: Name
    layer: Name
    scenario: Name
    mode: Mode
    seed: int
    ok: bool
    error: str | None = None
    model: Status | None = None
    status: Status | None = None
    settle: Settle | None = None
    dom: JsonObject = {}
    server: JsonObject = {}
    bug: str | None = None
    events: tuple[Event, ...] = ()
    stores: tuple[Store, ...] | None = None
    globals_native: bool | None = None
    csp: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _has_an_outcome(self) -> Self:
        # Two missing outcomes would be equal, and so would pass.
        if self.ok and (missing := {"dom", "server", "bug", "errors", "events"} - self.model_fields_set):
            raise ValueError(f"a completed trial needs {', '.join(sorted(missing))}")
        return self

    @property
    def key(self) -> Key:
        return self.app, self.layer, self.scenario, self.mode, self.seed

    def events_of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.k == kind]


class BootCheck(_Part):
    passed: bool = Field(alias="pass")
    error: JsonValue = None
    errors: tuple[JsonValue, ...] = ()
    genclass_problems: tuple[JsonValue, ...] = ()
    csp: tuple[JsonValue, ...] = ()
    blocked: tuple[JsonValue, ...] = ()


class Boot(_Part):
    boot: BootCheck | None = None
    killswitch: BootCheck | None = None
    devtools: BootCheck | None = None
    csp: BootCheck | None = None
    csp_all: BootCheck | None = None
    ssr: BootCheck | None = None


class Step(_Part):
    ok: bool


class App(_Part):
    title: str = ""
    layers: dict[str, str] = {}
    versions: dict[str, str | None] = {}
    steps: dict[str, Step] = {}
    boot: Boot | None = None


class ResultsFile(_Part):
    meta: Meta
    apps: dict[Name, App]
    trials: tuple[Trial, ...]

    @property
    def seeds(self) -> range:
        return range(self.meta.seeds[0], self.meta.seeds[1] + 1)

    @property
    def subject_modes(self) -> list[str]:
        return [mode for mode in PROMISES if mode in self.meta.modes]

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        """The file has no plan, so these are the rows of which it has a trial."""
        return sorted({(trial.app, trial.layer, trial.scenario) for trial in self.trials})

    @model_validator(mode="after")
    def _is_one_run(self) -> Self:
        first, last = self.meta.seeds
        if last < first or (last - first + 1) * max(1, len(self.rows)) * (len(PROMISES) + 2) > MOST_TRIALS:
            raise ValueError(f"meta.seeds must be the first and last seed of at most {MOST_TRIALS:,} trials")
        if not self.apps and not self.trials:
            raise ValueError("it has no app and no trial")
        if self.trials and not self.subject_modes:
            raise ValueError("it has only controls, so there is nothing to judge")
        seen = set()
        for trial in self.trials:
            name = "/".join(map(str, trial.key))
            if trial.key in seen:
                raise ValueError(f"the trial {name} is there twice")
            if trial.seed not in self.seeds or trial.mode not in (CONTROL, CONTROL_REPEAT, *self.meta.modes):
                raise ValueError(f"the trial {name} is outside meta.seeds or meta.modes")
            seen.add(trial.key)
        return self


def parse_results(data: object, source: str) -> ResultsFile:
    advice = "Give the JSON file that it wrote, with the keys meta, apps and trials, or a compatctl run's folder."
    opening = f"{source} is not a results file of GenClass's own harness"
    if not isinstance(data, dict):
        raise UsageError(f"{opening}: it is not a JSON object. {advice}")
    try:
        return ResultsFile.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{opening}: {first_problem(error)}. {advice}") from None
