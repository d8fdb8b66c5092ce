"""A run's selection, with the definitions that it rests on."""

from collections.abc import Iterator
from typing import Any

from compatctl.definitions.app import App, Layer
from compatctl.definitions.axes import Axes
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.subject import KnownDifference, Subject
from compatctl.masking.scenario import masked_app, masked_scenario, unmasked_definition
from compatctl.plan.target import CHECK_PRESET, CHECKED_APP, Recorded, Target
from compatctl.records.base import Stored
from compatctl.records.plan import PlanFile, Shard, Sources
from compatctl.records.provenance import AppInfo, ModelInfo, SubjectInfo
from compatctl.values import BrowserName, ClockName, Impact, ModelHost, Network, hash_value

RULES = 3
"""The number of today's judge. A run of an earlier one keeps the summary that it stored."""


class Row(Stored):
    app: str
    layer: str
    scenario: str


class Selection(Stored):
    preset: str
    is_narrowed: bool = False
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
    def networks(self) -> set[Network]:
        return {o.conditions.network for values in self.axes.values() for o in values.values() if o.conditions.network}

    @property
    def seed_range(self) -> range:
        return range(self.seed_start, self.seed_start + self.seeds)


class PlannedApp(Stored):
    definition: App
    layers: dict[str, Layer]
    info: AppInfo
    is_own: bool = False
    """The user's, so it may hold secrets."""
    target: Target | None = None
    """For a real app."""


class PlannedScenario(Stored):
    definition: Scenario
    files: dict[str, str] = {}
    is_own: bool = False
    """The user's, so it may hold secrets."""
    is_crawled: bool = False
    """The crawl wrote it, so its writes are held back."""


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
    rules: int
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
    against_given: str | None = None
    against: OtherVersion | None = None
    """Once that version has been run."""
    recorded: dict[str, Recorded] = {}
    """By real app."""
    browsers: dict[str, str] = {}
    """Versions on the machine that began the run. Each trial records its own."""
    sources: Sources = Sources()
    shard: Shard | None = None

    @property
    def id(self) -> str:
        """Equal for plans that test the same thing, whichever shard they are and wherever they were made."""
        found = {name for each in self.recorded.values() for one in each.explorations.values() for name in one.flows}
        left_out: dict[str, Any] = dict.fromkeys(
            ("shard", "browsers", "sources", "recorded", "against", "against_given"), True
        )
        left_out |= {"scenarios": found, "apps": {"__all__": {"target": {"command"}}}}
        content = self._masked.model_dump(mode="json", exclude=left_out, exclude_defaults=True)
        # The hash covers the packages' content; the commit that a folder was packed at changes nothing in it.
        return hash_value(content | {"subject_info": self.subject_info.hash})[:16]

    @property
    def is_of_earlier_judge(self) -> bool:
        return self.rules < RULES

    @property
    def targets(self) -> dict[str, Target]:
        """Of its real apps."""
        return {name: app.target for name, app in self.apps.items() if app.target}

    @property
    def checked(self) -> Target | None:
        """That of `compatctl check`."""
        return self.targets.get(CHECKED_APP) if self.selection.preset == CHECK_PRESET else None

    @property
    def is_private(self) -> bool:
        return any(each.is_own for each in self.apps.values()) or any(each.is_own for each in self.scenarios.values())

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
        return self._without_secrets()[1]

    def with_secrets(self, secrets: dict[str, str]) -> "Plan":
        scenarios = {
            name: each.model_copy(update={"definition": unmasked_definition(each.definition, secrets)})
            for name, each in self.scenarios.items()
            if each.is_own
        }
        apps = {
            name: each.model_copy(update={"definition": unmasked_definition(each.definition, secrets)})
            for name, each in self.apps.items()
            if each.is_own
        }
        return self.model_copy(update={"scenarios": self.scenarios | scenarios, "apps": self.apps | apps})

    @property
    def _masked(self) -> "Plan":
        return self._without_secrets()[0]

    def _without_secrets(self) -> tuple["Plan", dict[str, str]]:
        scenarios, apps, secrets = dict(self.scenarios), dict(self.apps), dict[str, str]()
        for name, planned in self.scenarios.items():
            if planned.is_own:
                definition, originals = masked_scenario(name, planned.definition)
                scenarios[name] = planned.model_copy(update={"definition": definition})
                secrets |= originals
        for name, app in self.apps.items():
            if app.is_own:
                masked, originals = masked_app(name, app.definition)
                apps[name] = app.model_copy(update={"definition": masked})
                secrets |= originals
        return self.model_copy(update={"scenarios": scenarios, "apps": apps}), secrets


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
    now = new._masked
    for name, app in old._masked.apps.items():
        if now.apps.get(name, app).model_dump(exclude={"target": {"command"}}) != app.model_dump(
            exclude={"target": {"command"}}
        ):
            yield f"the app {name}"
    for name, was in old.scenarios.items():
        if was not in (new.scenarios.get(name, was), now.scenarios.get(name)):
            yield f"the scenario {name}"
