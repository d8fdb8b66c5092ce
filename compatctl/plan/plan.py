"""A run's selection, with the definitions that it rests on."""

from collections.abc import Iterator

from compatctl.definitions.app import App, Layer
from compatctl.definitions.axes import Axes
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.subject import KnownDifference, Subject
from compatctl.masking.scenario import masked_scenario, unmasked_scenario
from compatctl.plan.target import Target
from compatctl.records.base import Stored
from compatctl.records.plan import PlanFile, Shard, Sources
from compatctl.records.provenance import AppInfo, ModelInfo, SubjectInfo
from compatctl.values import BrowserName, ClockName, Impact, ModelHost, hash_value

FIRST_RULES, RULES = 1, 2
"""Each release that judges by more has a number. A plan keeps the rules that it was made under."""


class Row(Stored):
    app: str
    layer: str
    scenario: str


class Selection(Stored):
    preset: str
    rows: tuple[Row, ...]
    boot_rows: tuple[Row, ...]
    """One for each app that is boot-checked."""
    modes: tuple[str, ...]
    seed_start: int
    seeds: int
    axes: Axes = {}
    clock: ClockName
    browser: BrowserName
    trial_timeout_s: float
    model_host: ModelHost = "page"
    clock_sample: bool = True
    """Whether a virtual run repeats some trials on the real clock."""
    covers_reference: bool = False
    """Whether it holds at least the built-in reference preset."""

    @property
    def browsers(self) -> set[BrowserName]:
        return {self.browser, *(o.browser for values in self.axes.values() for o in values.values() if o.browser)}

    @property
    def seed_range(self) -> range:
        return range(self.seed_start, self.seed_start + self.seeds)


class PlannedApp(Stored):
    definition: App
    layers: dict[str, Layer]
    info: AppInfo


class PlannedScenario(Stored):
    definition: Scenario
    files: dict[str, str] = {}
    is_own: bool = False
    """The user's, so it may hold secrets."""

    @property
    def masked(self) -> "PlannedScenario":
        return self.model_copy(update={"definition": masked_scenario(self.definition)[0]}) if self.is_own else self


class Neighbour(Stored):
    """Another library, which both sides load."""

    definition: Subject
    info: SubjectInfo


class OtherVersion(Stored):
    """What `--against` named, and the differences that a run of it showed."""

    info: SubjectInfo
    differences: tuple[KnownDifference, ...] = ()


class Plan(Stored):
    compatctl: str
    rules: int = FIRST_RULES
    measurement: str | None = None
    """The name of the measurement that it is for, if it is not a run of the matrix."""
    selection: Selection
    subject: Subject
    subject_info: SubjectInfo
    beside: dict[str, Neighbour] = {}
    model: ModelInfo | None = None
    apps: dict[str, PlannedApp]
    scenarios: dict[str, PlannedScenario]
    known: tuple[KnownDifference, ...] = ()
    fail_on: Impact = "edge"
    against: OtherVersion | None = None
    target: Target | None = None
    browsers: dict[str, str] = {}
    """Versions on the machine that began the run. Each trial records its own."""
    sources: Sources = Sources()
    shard: Shard | None = None

    @property
    def id(self) -> str:
        """Equal for plans that test the same thing, whichever shard they are and wherever they were made."""
        left_out = {"shard", "browsers", "sources"}
        content = self._masked.model_dump(mode="json", exclude=left_out, exclude_defaults=True)
        # The hash covers the packages' content; the commit that a folder was packed at changes nothing in it.
        return hash_value(content | {"subject_info": self.subject_info.hash})[:16]

    @property
    def has_subject(self) -> bool:
        return bool(self.subject.entry)

    @property
    def excused(self) -> tuple[KnownDifference, ...]:
        return self.known + (self.against.differences if self.against else ())

    @property
    def package_app(self) -> str | None:
        """The app beside which the subject's packages are checked."""
        return next((name for name, app in self.apps.items() if app.definition.install_route == "bundler"), None)

    def as_file(self) -> PlanFile:
        return PlanFile.model_validate(self._masked.model_dump(mode="json") | {"subject_flags": self.sources.flags})

    @property
    def secrets(self) -> dict[str, str]:
        """What its file has masks for, by mask."""
        own = (masked_scenario(each.definition)[1] for each in self.scenarios.values() if each.is_own)
        return {mask: secret for originals in own for mask, secret in originals.items()}

    def with_secrets(self, secrets: dict[str, str]) -> "Plan":
        scenarios = {
            name: each.model_copy(update={"definition": unmasked_scenario(each.definition, secrets)})
            for name, each in self.scenarios.items()
            if each.is_own
        }
        return self.model_copy(update={"scenarios": self.scenarios | scenarios})

    @property
    def _masked(self) -> "Plan":
        return self.model_copy(update={"scenarios": {name: each.masked for name, each in self.scenarios.items()}})


def changes(old: Plan, new: Plan) -> Iterator[str]:
    if old.subject_info.hash != new.subject_info.hash or old.subject != new.subject:
        yield "the subject"
    if old.beside != new.beside:
        yield "the libraries beside the subject"
    if old.model != new.model:
        yield "the model"
    if old.selection != new.selection:
        yield "the selection"
    if old.known != new.known:
        yield "the known differences"
    if old.fail_on != new.fail_on:
        yield "--fail-on"
    if old.compatctl != new.compatctl:
        yield f"compatctl's version ({old.compatctl}, {new.compatctl})"
    yield from (f"the app {name}" for name, app in old.apps.items() if new.apps.get(name, app) != app)
    for name, was in old.scenarios.items():
        if new.scenarios.get(name, was).masked != was.masked:
            yield f"the scenario {name}"
