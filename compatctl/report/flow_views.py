"""The flows of real apps as report.html shows them: what went wrong first, and then every step."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from compatctl.records.summary import BootResult, Cell, Evidence, Summary
from compatctl.records.trial import TrialRecord
from compatctl.report.blocks import Block, State
from compatctl.report.cells import WORST_FIRST, cell_blocks
from compatctl.report.comparison import SideBySide, side_by_side
from compatctl.report.context import ReportContext
from compatctl.report.flows_chapter import flow_title, visit_title
from compatctl.report.grid import state_of
from compatctl.report.real_apps import real_app, real_part
from compatctl.report.strips import Frame, Parting, frames_of, parting_of, whole_control, within
from compatctl.report.verdict_chapters import boot_blocks

PICTURE_BYTES = 4_000_000
"""For all flows together. Failures may take half."""
MOST_COMPARISONS = 40
MOST_STRIPS = 300


@dataclass(frozen=True)
class Problem:
    """A cell or a first visit that did not pass."""

    anchor: str
    state: State
    variant: str
    """Its mode and axes, if its flow has several."""
    blocks: Sequence[Block]
    parting: Parting | None = None
    comparison: SideBySide | None = None


@dataclass(frozen=True)
class FlowView:
    name: str
    title: str
    state: State
    problems: Sequence[Problem]
    frames: Sequence[Frame] = ()
    steps: int | None = None

    @property
    def differing_steps(self) -> list[int]:
        return [problem.parting.step for problem in self.problems if problem.parting]


def flow_views(summary: Summary, context: ReportContext) -> list[FlowView]:
    """The worst first. A first visit has no steps, and is shown only if it did not pass."""
    real, viewer = real_part(summary), _Viewer(summary, context)
    flows: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for cell in sorted(real.cells, key=lambda cell: _rank(state_of(cell))):
        flows[cell.app, cell.scenario].append(cell)
    views = [*map(viewer.of_flow, flows.values())]
    views += [viewer.of_visit(result) for result in real.boot if result.verdict != "pass"]
    return sorted(_fitted(views, PICTURE_BYTES - viewer.spent), key=lambda view: _rank(view.state))


def _rank(state: State) -> int:
    return WORST_FIRST.index(state) if state in WORST_FIRST else len(WORST_FIRST)


def _bytes_of(view: FlowView) -> int:
    return sum(len(frame.picture) for frame in view.frames)


def _fitted(views: Sequence[FlowView], room: int) -> list[FlowView]:
    """Each gets an equal share of the room, and what a short flow does not need goes to the longer ones."""
    fitted = list(views)
    for done, at in enumerate(sorted(range(len(views)), key=lambda at: _bytes_of(views[at]))):
        fitted[at] = replace(views[at], frames=within(views[at].frames, room // (len(views) - done)))
        room -= _bytes_of(fitted[at])
    return fitted


class _Viewer:
    """Reads one flow's records at a time, and counts what it has shown."""

    def __init__(self, summary: Summary, context: ReportContext) -> None:
        self._summary, self._context = summary, context
        self.spent = self._comparisons = self._strips = 0

    def of_flow(self, cells: Sequence[Cell]) -> FlowView:
        """The cells are the worst first."""
        first, summary = cells[0], self._summary
        seed = first.evidence.seed if first.evidence else next(iter(first.seeds), summary.coverage.seed_start)
        group = f"{first.app}/{first.layer}/{first.scenario}/{seed}"
        self._strips += 1
        records = self._context.pictured(group) if self._strips <= MOST_STRIPS else ()
        problems = []
        for cell in (each for each in cells if each.verdict != "pass"):
            variant = cell.id.rpartition("/")[2] if cells[1:] else ""
            blocks = cell_blocks(summary, cell, self._context.notes)
            problem = Problem(f"cell-{cell.id}", state_of(cell), variant, blocks)
            own = records if cell.evidence and cell.evidence.group == group else None
            problems.append(self._with_pictures(problem, cell.evidence, cell.known, own))
        view = FlowView(
            first.scenario, flow_title(summary, first.scenario) or first.scenario, state_of(first), problems
        )
        if not (control := whole_control(records)):
            return view
        return replace(view, frames=frames_of(control, view.differing_steps), steps=max(0, len(control.steps) - 2))

    def of_visit(self, result: BootResult) -> FlowView:
        app = real_app(self._summary, result.app)
        state: State = "not-measured" if app and app.problem else result.verdict
        problem = Problem(f"boot-{result.app}", state, "", boot_blocks(self._summary, result))
        name = result.check if self._summary.check else f"{result.app} {result.check}"
        return FlowView(name, visit_title(result), state, [self._with_pictures(problem, result.evidence, (), ())])

    def _with_pictures(
        self, problem: Problem, evidence: Evidence | None, known: Sequence[str], records: Sequence[TrialRecord] | None
    ) -> Problem:
        """`records` are the pictured ones of its group, or None if they have yet to be read."""
        if not evidence or self._comparisons >= MOST_COMPARISONS:
            return problem
        self._comparisons += 1
        found = [each for each in evidence.differences if each.name not in known]
        parting = parting_of(evidence, found, self._context.pictured(evidence.group) if records is None else records)
        if parting and parting.picture_bytes > self._room:
            parting = replace(parting, pictures=("", ""), remark="The pictures are left out to keep this page small.")
        self.spent += parting.picture_bytes if parting else 0
        comparison = side_by_side(*self._context.records(evidence), self._room, by_step=True)
        self.spent += comparison.picture_bytes if comparison else 0
        return replace(problem, parting=parting, comparison=comparison)

    @property
    def _room(self) -> int:
        return PICTURE_BYTES // 2 - self.spent
