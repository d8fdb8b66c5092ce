"""summary.json: a judged run. Every report is drawn from it. A figure that was not measured is None."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field, computed_field

from compatctl.errors import require_known
from compatctl.records.base import Stored, StoredFile
from compatctl.records.calls import Footprint
from compatctl.records.plan import Shard
from compatctl.records.provenance import BuilderInfo, ModelInfo, PackageCheck, SubjectInfo
from compatctl.values import Change, ClockName, Impact, ModelHost, Verdict


class Difference(Stored):
    facet: str
    locator: str
    key: str = ""
    """The part of what the locator names: a field of a check's result, or a header of a call."""
    control: str = ""
    subject: str = ""
    fingerprint: str = ""
    """A hash of what changed, in full. The two values above are cut to be shown."""
    code: str = ""
    """The program that showed it."""
    change: Change = "result"
    """The worst that the call or check in which it showed went through."""
    after: str = ""
    step: int | None = None
    """The step after which it first showed, in words and by its number. Loading the page is step 0."""
    place: str = ""
    """The element or the call."""
    during: tuple[str, ...] = ()
    """The checks in which an uncaught error came."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def name(self) -> str:
        """Free of values, seeds, ports and the subject's name."""
        return f"{self.facet}:{self.locator}{'.' * bool(self.key)}{self.key}"

    @property
    def shown_as(self) -> str:
        """One call may have two faults, each with code of its own."""
        return f"{self.sought_as} {self.change}"

    @property
    def sought_as(self) -> str:
        """All calls to a real app's server share a name, and so do all logged errors, but not a source."""
        if self.facet == "call" and self.change == "headers":  # Its body may differ for another reason.
            return f"{self.name} headers"
        return f"{self.name} {self.place}".rstrip() if self.facet in ("request", "error") else self.name


class KnownEntry(Stored):
    cells: str
    difference: str
    reason: str
    fingerprints: tuple[str, ...] = ()


class Evidence(Stored):
    """The first pair that shows why a cell did not pass, or shows its known difference."""

    trial: str
    control: str
    group: str
    attempt: int
    seed: int
    reason: str
    differences: tuple[Difference, ...] = ()
    between_controls: bool = False
    """The differences' second values are the second control's, not the subject's."""


class Cause(Stored):
    """One fault: a part of the subject, and one kind of change that it makes."""

    id: str
    """The same in every run and version in which that fault is found."""
    impact: Impact
    title: str
    members: tuple[str, ...] = ()
    """The patched members that make it, or the subject's listeners and elements."""
    is_traced: bool = False
    """Putting those members back ended it."""
    source: tuple[str, ...] = ()
    """`file:line` of each patch, where a source map tells."""
    code: str = ""
    """It was run in a plain page, and did something else with the subject."""
    advice: str = ""
    """Where the way in which the subject was started or answered may be to blame."""
    differences: tuple[str, ...]
    fingerprints: dict[str, tuple[str, ...]] = {}
    """By name."""
    cells: tuple[str, ...]
    examples: tuple[Difference, ...]
    """One of each name, the most telling first."""
    trial: str = ""
    """The one that shows the first example."""
    fails: bool = True
    """False if its impact is less than the run fails on."""


class Against(Stored):
    """The other version, whose differences fail nothing."""

    subject: SubjectInfo
    shared: tuple[str, ...] = ()
    mended: tuple[str, ...] = ()
    """The names of the differences that it has too, and of those that only it has."""


class PairCounts(Stored):
    passed: int = Field(default=0, serialization_alias="pass", validation_alias="pass")
    fail: int = 0
    inconclusive: int = 0


class SeedResult(Stored):
    """One pair, as far as comparing two runs needs it."""

    verdict: Verdict
    differences: tuple[str, ...] = ()
    fingerprints: dict[str, tuple[str, ...]] | None = None
    """By name. None in the run of a release that did not keep them."""
    actions: int | None = None
    findings: int | None = None


class Cell(Stored):
    id: str
    app: str
    layer: str
    scenario: str
    mode: str
    axes: dict[str, str]
    verdict: Verdict
    runs: int
    pairs: PairCounts
    control_buggy: int | None
    subject_buggy: int | None
    actions: int | None
    findings: int | None
    differences: tuple[str, ...]
    """All that differed, sorted, the known ones included."""
    known: tuple[str, ...]
    judged: int = 0
    """Pairs in which both sides completed: the denominator of the buggy counts."""
    introduced: int = 0
    """Failed pairs in which the control was right and the subject's trial was not."""
    fixed: int = 0
    shifted: int = 0
    not_measured: bool = False
    """Its condition did not hold, or the browser cannot do it. Such a cell is inconclusive."""
    unmeasured_checks: tuple[str, ...] = ()
    """Checks that this browser cannot do even without the subject."""
    evidence: Evidence | None = None
    seeds: dict[int, SeedResult] = {}


class BootResult(Stored):
    app: str
    check: str
    verdict: Verdict
    reason: str = ""
    differences: tuple[str, ...] = ()
    fingerprints: dict[str, tuple[str, ...]] | None = None
    evidence: Evidence | None = None


class TrialCounts(Stored):
    planned: int
    completed: int
    """Planned trials that have a record."""
    reruns: int = 0
    reused: int = 0
    """Controls that an earlier run made, those of boot checks too."""
    cleared_faults: int = 0
    """Attempts of pairs lost to the harness, a control or an inactive subject, before a clean one."""


class Determinism(Stored):
    pairs: int
    identical: int
    differing: tuple[Evidence, ...] = ()
    """The first few, each with its first differing event."""


class ClockDisagreement(Stored):
    trial: str
    virtual: str
    real: str


class ClockSample(Stored):
    planned: int
    compared: int
    agreed: int
    disagreements: tuple[ClockDisagreement, ...] = ()


class SubjectActivity(Stored):
    replaced: tuple[str, ...] = ()
    added_headers: tuple[str, ...] = ()
    added_nodes: tuple[str, ...] = ()
    added_storage: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    collector_apps: tuple[str, ...] = ()
    """Apps from which the collector heard."""
    none_seen: bool = False


class RequestCounts(Stored):
    """In the subject's trials."""

    compared: int = 0
    not_compared: int = 0
    refused: int = 0


class Writes(Stored):
    """Each as its method and path."""

    sent: tuple[str, ...] = ()
    """Those that reached a real app's server."""
    held_back: tuple[str, ...] = ()

    def __or__(self, other: "Writes") -> "Writes":
        sent, held_back = ({*getattr(self, name), *getattr(other, name)} for name in ("sent", "held_back"))
        return Writes(sent=tuple(sorted(sent)), held_back=tuple(sorted(held_back)))


class ControlCounts(Stored):
    used: int
    seen: int


class Unused(Stored):
    control: str
    page: str
    why: str


class Exploration(Stored):
    """What one seed's crawl of a real app found."""

    flows: tuple[str, ...] = ()
    controls: ControlCounts = ControlCounts(used=0, seen=0)
    unused: tuple[Unused, ...] = ()
    doubt: str = ""
    """Why its flows cannot give a pass."""
    behind_sign_in: str = ""
    """A page with a sign-in form that it did not get past."""
    seconds: float = 0
    cut_at: float | None = None
    """The seconds that it was given, if it used them up."""


class KeyCounts(Stored):
    compared: int = 0
    varying: int = 0

    def __add__(self, other: "KeyCounts") -> "KeyCounts":
        return KeyCounts(compared=self.compared + other.compared, varying=self.varying + other.varying)


class Varying(Stored):
    """Something that differs between controls, and is held only to its kind."""

    what: str
    keys: int
    example: str = ""
    mask: str = ""
    """A selector for --mask, where one would help."""


class Reach(Stored):
    """How much of real apps was used and compared. A figure that was not measured is None."""

    pages: tuple[str, ...] | None = None
    controls: ControlCounts | None = None
    app_code: float | None = None
    subject_code: float | None = None
    keys: KeyCounts | None = None
    writes: Writes | None = None


class RealApp(Reach):
    name: str
    problem: str = ""
    """Why it was not measured."""
    app_code_on_load: float | None = None
    unused: tuple[Unused, ...] = ()
    refused: tuple[str, ...] = ()
    """Other hosts that it asked, which were refused on both sides."""
    blocked: tuple[str, ...] = ()
    """The hosts that the user has said it can do without."""
    crawled: tuple[str, ...] = ()
    """The flows that the crawl found. Only this run has their names."""
    takes_writes: bool = False
    """Whether the crawl's writes may reach its server."""
    is_live: bool = False
    """Every trial met the backend itself, after --reset."""


class Coverage(Reach):
    preset: str
    is_narrowed: bool = False
    """Flags left out some of the preset's apps, layers, scenarios or modes."""
    apps: int
    layers: int
    scenarios: tuple[str, ...]
    modes: tuple[str, ...]
    seed_start: int
    seeds: int
    axes: dict[str, tuple[str, ...]] = {}
    model_host: ModelHost = "page"
    covers_reference: bool = False
    real_clock_scenarios: tuple[str, ...] = ()
    """Those that kept the real clock in a virtual run."""
    moved_to_real_clock: int = 0
    """Pairs that virtual time could not serve."""
    requests: RequestCounts | None = None
    not_measured: tuple[str, ...] = ()
    """What this run's browser, clock or release could not compare."""
    patched: tuple[str, ...] | None = None
    """The members that the subject replaced, hid or removed. None if no footprint was looked for."""
    not_exercised: tuple[str, ...] | None = None
    subject_code_unused: tuple[str, ...] = ()
    """The largest of the subject's functions that never ran."""
    declared_unsupported: tuple[str, ...] = ()
    varying: tuple[Varying, ...] = ()


class NetworkRuns(Stored):
    """One app in one mode on one network, or on the `clean` one. Each figure counts runs."""

    app: str
    mode: str
    network: str
    runs: int
    changed: int
    """They ended otherwise than their control."""
    control_changed: int
    """The second control ended otherwise than the first."""
    endings: int
    """Those in which both sides' endings could be told right or wrong."""
    wrong: int
    control_wrong: int
    control_honest: int
    """The control told the user of an error, which is not wrong."""
    mended: int
    shifted: int
    """The control's wrong ending went: after an action of the subject's, or with none."""
    needless: int
    """The control ended right, and the subject's probe tells of its actions."""
    false_actions: int
    """Those among them in which it acted."""
    example: str = ""
    """One of the control's wrong endings."""


class CheckCommand(Stored):
    """What `compatctl check` was run on."""

    target: str
    base: str | None = None
    backend: str
    steps: int
    tests: int
    masks: tuple[str, ...] = ()
    command: tuple[str, ...]


class BuildFailure(Stored):
    app: str
    with_subject: bool
    log: str


class Summary(StoredFile, extra="allow"):
    """An extension adds keys of its own."""

    verdict: Verdict
    subject: SubjectInfo
    causes: tuple[Cause, ...] = ()
    fail_on: Impact = "edge"
    against: Against | None = None
    clock: ClockName
    trials: TrialCounts
    trial_seconds: float | None
    determinism: Determinism
    boot: tuple[BootResult, ...]
    cells: tuple[Cell, ...]
    harness: str
    """The program that ran the trials, with its version."""
    plan: str
    coverage: Coverage
    rules: int = 1
    """Those that it was judged by."""
    shard: Shard | None = None
    started: float | None = None
    """When the first trial began, in seconds since 1970."""
    model: ModelInfo | None = None
    browsers: tuple[str, ...] = ()
    builders: tuple[BuilderInfo, ...] = ()
    versions: dict[str, dict[str, str]] = {}
    """By app, then package."""
    titles: dict[str, str] = {}
    """By app, by `app/layer`, and by `scenario:id`."""
    promises: dict[str, str] = {}
    subject_flags: tuple[str, ...] = ()
    check: CheckCommand | None = None
    real_apps: tuple[RealApp, ...] = ()
    network: tuple[NetworkRuns, ...] = ()
    build_failures: tuple[BuildFailure, ...] = ()
    install_routes: tuple[str, ...] = ()
    """The run's apps, if one of them stands for a way to install."""
    package_checks: tuple[PackageCheck, ...] = ()
    clock_sample: ClockSample | None = None
    activity: SubjectActivity = SubjectActivity()
    footprint: Footprint | None = None
    programs: int = 0
    """How many generated programs were compared."""
    gestures: tuple[str, ...] = ()
    """The kinds of real input among them."""
    imported: bool = False
    """Another program ran the trials."""
    method: tuple[str, ...] = ()
    """How that program's trials were judged."""
    notices: tuple[str, ...] = ()
    known: tuple[KnownEntry, ...] = ()
    outdated_known: tuple[KnownEntry, ...] = ()
    """Entries that name a difference which fails, with other values than they accept."""
    stale_known: tuple[KnownEntry, ...] = ()
    """Entries whose cells ran without that difference."""
    folder: Path | None = Field(default=None, exclude=True)
    """Where its reports are."""

    @property
    def has_causes_measured(self) -> bool:
        """The first release looked for none."""
        return self.rules > 1

    def causes_named(self, ids: Sequence[str]) -> list[Cause]:
        by_id = {cause.id: cause for cause in self.causes}
        for each in ids:
            require_known(each, by_id, "cause", "--cause")
        return [by_id[each] for each in ids]
