"""A trial as plain data, which any worker can run, and the trials that are judged together."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import BaseModel, Field

from compatctl.definitions.app import App
from compatctl.definitions.axes import Conditions
from compatctl.definitions.base import merged
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.step import Step
from compatctl.definitions.subject import KnownDifference, Subject
from compatctl.plan.latencies import Delays
from compatctl.plan.network import Schedule
from compatctl.plan.target import Side, SuiteTest, Target
from compatctl.plan.trials import BootCheck, Trial
from compatctl.records.calls import Program
from compatctl.values import BrowserName, ClockName, Impact, JsonObject, Promise, hash_value

EMPTY_SUBJECT = "empty"
"""In place of a hash: an entry with nothing in it."""
EMPTY_PAGE = "/lab/page/empty"
"""It has neither the app nor the subject."""
LATE_PATCH_MS = 1500
"""How long after its start a subject may make a patch, and have it found and exercised."""
DELAYS_MS: dict[Promise, int] = {"transparent": 100, "never-worse": 2000}


class Spec(BaseModel, frozen=True, defer_build=True):
    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class BuildSpec(Spec, frozen=True):
    app: str
    app_hash: str
    subjects: tuple[str, ...] = ()
    """Their hashes, in the order in which they load."""


class LoadedSubject(Spec, frozen=True):
    hash: str
    definition: Subject
    config: JsonObject
    has_packages: bool = False
    config_varied: bool = False
    """An axis set part of the config, so the subject must be seen to take it."""
    model: str | None = None
    """The hash of the model that it is served."""
    shares_model: bool = False
    """Its worker has loaded the model once, and the page asks there."""

    @property
    def loads_model(self) -> bool:
        return self.model is not None and not self.shares_model


class _Backend(Spec, frozen=True):
    name: str
    scenario: Scenario
    files: dict[str, str] = {}
    delays: Delays = Delays()
    schedule: Schedule | None = None
    """In a run with bad networks."""


class ScriptedBackend(_Backend, frozen=True):
    kind: Literal["scripted"] = "scripted"


class SiteBackend(_Backend, frozen=True):
    """A real app's own."""

    kind: Literal["recorded", "live", "recording"]
    target: Target
    side: Side
    date_ms: int
    random_seed: int
    is_crawled: bool = False
    backend_answers: bool = False
    login_steps: int = 0
    """So many of the first steps sign in."""
    test: SuiteTest | None = None

    @property
    def replays_a_flow(self) -> bool:
        return self.kind == "recorded" and not self.test


class TrialSpec(Spec, frozen=True):
    name: Trial
    app: App
    app_hash: str
    subjects: tuple[LoadedSubject, ...]
    neighbour: LoadedSubject | None = None
    """Another library, which is not under test."""
    neighbour_loads_first: bool = False
    has_empty_subject: bool = False
    """Such a control is a build of its own, so that what varies between builds shows between the controls."""
    visit: Literal["usual", "first", "second"] = "usual"
    """A first visit has a cold cache and is tried with more gestures. A second is made twice, with a return between."""
    backend: ScriptedBackend | SiteBackend = Field(discriminator="kind")
    url: str
    steps: tuple[Step, ...]
    programs: tuple[Program, ...] = ()
    """What an `exercise` step runs."""
    ends: Literal["loaded", "acted", "quiet"] = "quiet"
    """The stage after which the visit is over. A page that has only loaded is not read."""
    awaits: str | None = None
    """A selector that gets some time to appear after the steps."""
    reads_server_html: bool = False
    expects_upload: bool = True
    """False for a visit that may end before a library first reports to its collector."""
    csp: str | None = None
    csp_everywhere: bool = False
    conditions: Conditions = Conditions()
    clock: ClockName
    browser: BrowserName
    driver: Literal["devtools", "playwright", "suite"]
    headed: bool = False
    seed: int
    warm_up_ms: int = 0
    patience_ms: int = 0
    """On a real app: how long each step waits for a request that a mode may hold. The controls wait the same."""
    waits_longer_ms: int = 0
    """On a real app: by how much later each step is read, and so the next one taken."""
    is_probed: bool = False
    """The plan's subject has a probe."""
    skipped_checks: tuple[str, ...] = ()
    is_partial: bool = False
    """It has only some of its steps, checks or programs."""
    timeout_s: float
    instruments: dict[str, JsonObject] = {}
    """Each one's settings, by its name."""
    is_private: bool = False
    """Its app or its scenario is the user's, and may hold secrets."""
    keeps_originals: bool = False
    """Its record also holds the secrets that were masked in it."""

    @property
    def build(self) -> BuildSpec:
        subjects = (EMPTY_SUBJECT,) if self.has_empty_subject else tuple(each.hash for each in self.subjects)
        if self.neighbour:
            subjects = (self.neighbour.hash, *subjects)[:: 1 if self.neighbour_loads_first else -1]
        return BuildSpec(app=self.name.row.app, app_hash=self.app_hash, subjects=subjects)

    @property
    def site(self) -> SiteBackend | None:
        return self.backend if isinstance(self.backend, SiteBackend) else None

    @property
    def subject(self) -> LoadedSubject | None:
        """The one under test."""
        return self.subjects[-1] if self.subjects else None

    @property
    def libraries(self) -> tuple[LoadedSubject, ...]:
        return (*filter(None, [self.neighbour]), *self.subjects)

    @property
    def first_step_ms(self) -> int:
        """Counted from when the subject is ready."""
        return self.warm_up_ms + LATE_PATCH_MS * bool(self.programs and self.libraries)

    @property
    def has_timed_screens(self) -> bool:
        """Checks change the page on purpose, for as long as they happen to take on that machine."""
        return not (self.backend.scenario.runs_code and self.clock == "real")

    @property
    def key(self) -> str:
        """Equal for specs that would run alike, whatever they are called."""
        return hash_value(self.model_dump(mode="json", exclude={"name"}))

    def as_survey(self) -> Self:
        """It only loads the page, and finds what has been patched in it."""
        backend = self.backend.but(test=None) if self.site else self.backend
        driver = "devtools" if self.driver == "suite" else self.driver
        instruments: dict[str, JsonObject] = {"footprint": {}}
        return self.but(
            backend=backend, driver=driver, steps=(), visit="usual", clock="real", ends="acted", instruments=instruments
        )

    def with_config(self, overlay: JsonObject) -> Self:
        return self.but(subjects=tuple(each.but(config=merged(each.config, overlay)) for each in self.subjects))


class Order(Spec, frozen=True):
    """One run of a spec."""

    spec: TrialSpec
    group: str = ""
    attempt: int = 1
    fresh: bool = False
    """In a new browser context."""
    may_run_apart: bool = False
    """In another tab than the orders that come with it, and at the same time."""
    photograph: bool = False
    instruments: dict[str, JsonObject] = {}
    """More than the spec's own, which change nothing that is compared."""
    is_raw: bool = False
    """Its record keeps its secrets, and must be neither stored nor shown."""


@dataclass(frozen=True, eq=False)
class Comparison:
    baselines: tuple[TrialSpec, ...]
    candidate: TrialSpec
    promise: Promise
    boot_check: BootCheck | None = None
    known: tuple[KnownDifference, ...] = ()
    earlier: tuple[KnownDifference, ...] = ()
    """What the version that it is run against has too."""
    fail_on: Impact = "edge"
    doubt: str = ""
    """Why it cannot pass, if that is known before it runs."""
    may_be_wrong: bool = False
    """The app has a latent bug here, so a baseline may miss the oracle."""
    delay_ms: int = DELAYS_MS["transparent"]
    """How much later than in the control a screen may come."""
    clean: tuple[TrialSpec, ...] = ()
    """On a bad network: the same controls on a clean one."""

    def on_real_clock(self) -> "Comparison":
        def moved(*specs: TrialSpec) -> tuple[TrialSpec, ...]:
            return tuple(each.but(clock="real", name=replace(each.name, on_real_clock=True)) for each in specs)

        [candidate] = moved(self.candidate)
        return replace(self, baselines=moved(*self.baselines), candidate=candidate, clean=moved(*self.clean))

    @property
    def specs(self) -> tuple[TrialSpec, ...]:
        return (*self.baselines, self.candidate)

    @property
    def name(self) -> Trial:
        return replace(self.candidate.name, boot=self.boot_check)

    @property
    def scenario(self) -> Scenario:
        return self.candidate.backend.scenario

    @property
    def subject(self) -> Subject:
        return self.candidate.subjects[-1].definition
