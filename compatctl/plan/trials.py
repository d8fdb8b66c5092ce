"""The names of the trials, pairs and groups that a plan stands for."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from compatctl.definitions.axes import IN_PAGE_MODEL
from compatctl.definitions.flows import CRAWL
from compatctl.definitions.subject import CONTROLS
from compatctl.plan.network import networks_for
from compatctl.plan.plan import Plan, Row, Selection
from compatctl.plan.target import Recorded
from compatctl.values import Network

LEAST_SAMPLE = 2
MOST_SAMPLE = 24
TRIALS_PER_SAMPLE = 100

BootCheck = Literal["boot", "second-visit", "kill-switch", "devtools", "csp-page", "csp-all", "ssr"]
CSP_CHECKS: tuple[BootCheck, ...] = ("csp-page", "csp-all")
AxisValues = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Trial:
    row: Row
    mode: str
    seed: int
    axes: AxisValues = ()
    boot: BootCheck | None = None
    on_real_clock: bool = False

    @property
    def variant(self) -> str:
        """The mode, with all that sets this trial apart from that mode's plain one."""
        marks = [*self.axes, *[("boot", self.boot)] * bool(self.boot), *[("clock", "real")] * self.on_real_clock]
        return self.mode + "".join(f"+{name}={value}" for name, value in marks)

    @property
    def cell(self) -> str:
        return f"{self.row.app}/{self.row.layer}/{self.row.scenario}/{self.variant}"

    @property
    def id(self) -> str:
        return f"{self.cell}/{self.seed}"

    @property
    def is_control(self) -> bool:
        return self.mode in CONTROLS


@dataclass(frozen=True, slots=True)
class Pair:
    subject: Trial
    controls: tuple[Trial, ...]


@dataclass(frozen=True, slots=True)
class Group:
    """The unit of scheduling. A `sample` group repeats one pair of a virtual run on the real clock."""

    kind: Literal["matrix", "boot", "sample"]
    row: Row
    seed: int
    pairs: tuple[Pair, ...]

    @property
    def id(self) -> str:
        suffix = "" if self.kind == "matrix" else f"+{self.kind}"
        return f"{self.row.app}/{self.row.layer}/{self.row.scenario}{suffix}/{self.seed}"

    @property
    def trials(self) -> tuple[Trial, ...]:
        every = dict.fromkeys(trial for pair in self.pairs for trial in (*pair.controls, pair.subject))
        return tuple(sorted(every, key=lambda trial: not trial.is_control))


def count_trials(selection: Selection) -> int:
    def combinations(only_page: bool) -> int:
        return math.prod(
            1 + sum(overlay.changes_the_page or not only_page for overlay in values.values())
            for values in selection.axes.values()
        )

    per_group = len(CONTROLS) * combinations(True) + len(selection.modes) * combinations(False)
    return len(selection.rows) * selection.seeds * per_group


def all_groups(plan: Plan) -> list[Group]:
    """Every group of the whole plan, app by app."""
    return with_crawled_flows(plan, groups_as_asked(plan))


def is_for_the_crawl(plan: Plan, group: Group) -> bool:
    """Such a group stands for the flows that the crawl has yet to find, and is never run."""
    target = plan.apps[group.row.app].target
    return target is not None and group.row.scenario == target.prefix + CRAWL


def with_crawled_flows(plan: Plan, groups: Iterable[Group]) -> list[Group]:
    found: list[Group] = []
    for group in groups:
        recorded = plan.recorded.get(group.row.app, Recorded())
        if (flow := recorded.flows.get(group.row.scenario)) and not (flow.opens_a_page or recorded.problem):
            continue
        exploration = recorded.explorations.get(group.seed) if is_for_the_crawl(plan, group) else None
        rows = [group.row.model_copy(update={"scenario": name}) for name in (exploration.flows if exploration else ())]
        found += [_matrix_group(plan.selection, row, group.seed) for row in rows] or [group]
    return [_where_there_are_calls(plan, each) for each in found] if plan.selection.networks else found


def network_of(selection: Selection, axes: AxisValues) -> Network | None:
    chosen = (selection.axes[axis][value].conditions.network for axis, value in axes if axis in selection.axes)
    return next(filter(None, reversed([*chosen])), None)


def idle_networks(plan: Plan, row: Row) -> set[Network]:
    """Those of the run that have no call of this scenario or flow to disturb."""
    if not plan.apps[row.app].target:
        return plan.selection.networks - set(networks_for(plan.scenarios[row.scenario].definition))
    flow = plan.recorded.get(row.app, Recorded()).flows.get(row.scenario)
    return plan.selection.networks - set(flow.networks) if flow and flow.networks is not None else set()


def _where_there_are_calls(plan: Plan, group: Group) -> Group:
    idle = idle_networks(plan, group.row)
    return replace(group, pairs=tuple(p for p in group.pairs if network_of(plan.selection, p.subject.axes) not in idle))


def groups_as_asked(plan: Plan) -> list[Group]:
    """The same before and after its real apps are recorded."""
    selection = plan.selection
    matrix = [_matrix_group(selection, row, seed) for row in selection.rows for seed in _seeds(plan, row)]
    matrix = _with_in_page_models(plan, matrix) if selection.model_host == "shared" else matrix
    samples = _samples(plan, matrix)
    groups = [_boot_group(plan, row) for row in selection.boot_rows]
    for group in matrix:
        groups += [group, samples[group.id]] if group.id in samples else [group]
    order = {app: index for index, app in enumerate(dict.fromkeys(r.app for r in selection.rows + selection.boot_rows))}
    return sorted(groups, key=lambda group: order[group.row.app])


def _seeds(plan: Plan, row: Row) -> range:
    """Only the first where the seed changes nothing."""
    scenario = plan.scenarios[row.scenario].definition
    has_trouble = plan.selection.networks and networks_for(scenario)
    is_drawn = scenario.draws_by_seed or has_trouble or plan.subject.worker_ms or row.app in plan.targets
    return plan.selection.seed_range[: None if is_drawn else 1]


def _lottery(drawn: Group | Trial) -> bytes:
    return hashlib.sha256(drawn.id.encode()).digest()


def _sample_size(selection: Selection) -> int:
    return min(MOST_SAMPLE, max(LEAST_SAMPLE, count_trials(selection) // TRIALS_PER_SAMPLE))


def _with_in_page_models(plan: Plan, matrix: list[Group]) -> list[Group]:
    """A sample is also run with the model in the page. Races come first, since the model is asked about those."""

    def stages_no_race(group: Group) -> bool:
        return not ((oracle := plan.scenarios[group.row.scenario].definition.oracle) and oracle.wrong)

    def doubled(group: Group) -> Group:
        pair = group.pairs[len(plan.selection.modes) - 1]
        return replace(group, pairs=(*group.pairs, replace(pair, subject=replace(pair.subject, axes=(IN_PAGE_MODEL,)))))

    drawn = set(sorted(matrix, key=lambda each: (stages_no_race(each), _lottery(each)))[: _sample_size(plan.selection)])
    return [doubled(group) if group in drawn else group for group in matrix]


def _matrix_group(selection: Selection, row: Row, seed: int) -> Group:
    pairs = []
    for axes in _axis_values(selection):
        of_the_page = tuple((axis, value) for axis, value in axes if selection.axes[axis][value].changes_the_page)
        controls = tuple(Trial(row, control, seed, of_the_page) for control in CONTROLS)
        pairs += [Pair(Trial(row, mode, seed, axes), controls) for mode in selection.modes]
    return Group("matrix", row, seed, tuple(pairs))


def _axis_values(selection: Selection) -> Iterator[AxisValues]:
    choices = [[None, *((axis, value) for value in values)] for axis, values in sorted(selection.axes.items())]
    for combination in product(*choices):
        yield tuple(choice for choice in combination if choice)


def _boot_group(plan: Plan, row: Row) -> Group:
    subject, seed, modes = plan.subject, plan.selection.seed_start, plan.selection.modes
    declared: dict[BootCheck, object] = {
        "boot": True,
        "second-visit": True,
        "kill-switch": subject.kill_switch,
        "devtools": subject.devtools,
        **dict.fromkeys(CSP_CHECKS, subject.csp),
    }
    if plan.apps[row.app].target:
        # A return asks for more than was recorded, and only a check keeps its app running to answer that.
        declared = {"boot": True, "second-visit": plan.checked}
    pairs = []
    for check in (check for check, applies in declared.items() if applies):
        # A check that changes the visit, the address or the policy has controls of its own.
        controls = tuple(Trial(row, mode, seed, boot="boot" if check == "devtools" else check) for mode in CONTROLS)
        in_every_mode = check in ("boot", "second-visit")
        pairs += [
            Pair(Trial(row, mode, seed, boot=check), controls) for mode in (modes if in_every_mode else modes[:1])
        ]
    return Group("boot", row, seed, tuple(pairs))


def _samples(plan: Plan, matrix: list[Group]) -> dict[str, Group]:
    if plan.selection.clock == "real" or not plan.selection.clock_sample:
        return {}
    comparable = {name for name, each in plan.scenarios.items() if each.definition.clock != "real"}
    samples = {}
    virtual = (
        g
        for g in matrix
        if g.row.scenario in comparable
        and not plan.apps[g.row.app].target
        and not plan.apps[g.row.app].definition.is_dev_server
    )
    for group in sorted(virtual, key=_lottery)[: _sample_size(plan.selection)]:
        drawn = min((t for t in group.trials if not t.axes and not t.is_control), key=_lottery)
        trial = replace(drawn, on_real_clock=True)
        controls = tuple(replace(trial, mode=mode) for mode in CONTROLS)
        samples[group.id] = Group("sample", group.row, group.seed, (Pair(trial, controls),))
    return samples
