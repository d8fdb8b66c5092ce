"""plan.json: everything that a run was asked to do, frozen before its first trial."""

import hashlib
import json

from compatctl.matrix.app import App, Layer
from compatctl.matrix.axes import Axes
from compatctl.matrix.base import BrowserName, Clock
from compatctl.matrix.scenario import Scenario
from compatctl.matrix.subject import KnownDifference, Subject
from compatctl.records.base import Stored, StoredFile
from compatctl.records.provenance import AppInfo, ModelInfo, SubjectInfo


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
    clock: Clock
    browser: BrowserName
    trial_timeout_s: float
    clock_sample: bool = True
    """Whether a virtual run repeats some trials on the real clock."""
    covers_reference: bool = False
    """Whether it holds at least the built-in reference preset."""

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


class Shard(Stored):
    index: int
    """From 1."""
    count: int
    groups: tuple[int, int] = (0, 0)
    """Its slice of the plan's groups, frozen so that later estimates of their durations cannot move it."""


class Plan(StoredFile):
    compatctl: str
    selection: Selection
    subject: Subject
    subject_info: SubjectInfo
    model: ModelInfo | None = None
    apps: dict[str, PlannedApp]
    scenarios: dict[str, PlannedScenario]
    known: tuple[KnownDifference, ...] = ()
    browsers: dict[str, str] = {}
    """Versions on the machine that began the run. Each trial records its own."""
    subject_flags: tuple[str, ...] = ()
    """The flags that name the subject and the definitions again, for commands that repeat a cell."""
    shard: Shard | None = None

    @property
    def measurement(self) -> str | None:
        """The name of the measurement that this plan is for. No preset of a matrix can have a space in its name."""
        kind, _, name = self.selection.preset.partition(" ")
        return name if kind == "measure" and name else None

    @property
    def id(self) -> str:
        """Equal for plans that test the same thing, whichever shard they are and wherever they were made."""
        content = self.model_dump(mode="json", exclude={"shard", "browsers", "subject_flags"}, exclude_defaults=True)
        # The hash covers the packages' content; the commit that a folder was packed at changes nothing in it.
        content["subject_info"] = self.subject_info.hash
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
