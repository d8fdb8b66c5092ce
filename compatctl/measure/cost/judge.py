"""From timed loads to the cost section."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from compatctl.measure.cost import design
from compatctl.measure.cost.metrics import Metric, budgets_of, is_a_flow, metrics_of, slowdowns_of
from compatctl.measure.cost.shift import LEAST_RUNS, Shift, shift
from compatctl.measure.measurement import (
    Batch,
    Measured,
    Measurement,
    Records,
    exit_code_of,
    gap_notes,
    last_record,
    why_unusable,
)
from compatctl.plan.plan import Plan, Row
from compatctl.records.section import IntervalPlot, PlotRow, Section, SectionTable
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import NOT_MEASURED, counted
from compatctl.values import Verdict

NO_CHANGE = "no measurable change"
_METHOD = (
    "Control and subject are medians. Added is the median of all differences between a load with the subject and one "
    "without, with its 95% interval (94% at 3 repeats). Noise is twice the median difference between two controls, "
    f'and at least the figure\'s resolution. Inside the noise there is "{NO_CHANGE}"; outside it, a figure whose '
    "interval holds zero is uncertain.",
    "Bytes are response bodies after gzip, and 1 KB is 1,000 bytes. Times are since the navigation began, over "
    "loopback: they hold the work of a load and none of a real network's delay.",
    "Uploads are the addresses and bodies that reach the subject's collector, as sent, until the page has been left. "
    "The build counts each file after gzip, source maps apart. On a real app it is the script that is added.",
)


@dataclass(frozen=True)
class Figure:
    row: Row
    metric: Metric
    shift: Shift | None
    budget: float | None
    is_of_a_flow: bool = False

    @property
    def label(self) -> str:
        return f"{self.metric.label} in {self.row.scenario}" if self.is_of_a_flow else self.metric.label

    @property
    def verdict(self) -> Verdict | None:
        if self.budget is None:
            return None
        if self.shift is None or self.shift.low <= self.budget < self.shift.high:
            return "inconclusive"
        return "fail" if self.shift.low > self.budget else "pass"

    @property
    def added(self) -> str:
        found, shown = self.shift, self.metric.shown
        if found is None:
            return NOT_MEASURED
        if not found.is_measurable:
            return NO_CHANGE
        doubt = "" if found.is_certain else " (uncertain)"
        return f"{shown(found.added, '+' * self.metric.has_control)} {self.metric.unit}{doubt}"


def figures(plan: Plan, records: Records) -> tuple[list[Figure], list[str]]:
    """Also why each load that was left out could not be used."""
    found, gaps = [], []
    for row in plan.selection.rows:
        for slowdown in slowdowns_of(plan, row):
            usable: dict[bool, list[TrialRecord]] = {False: [], True: []}
            for trial in design.series(plan, row, slowdown):
                record = last_record(records, trial)
                first = next(iter(usable[False]), None)
                if reason := design.why_not_ready(plan, row) or why_unusable(plan, trial, record, first):
                    gaps.append(f"{row.app}: {reason}")
                elif record:
                    usable[not trial.is_control].append(record)
            for metric in (metric for metric in metrics_of(plan, row) if metric.slowdown == slowdown):
                controls = _values(usable[False], metric) if metric.has_control else [0.0] * len(usable[False])
                moved = shift(controls, _values(usable[True], metric), metric.resolution)
                found.append(Figure(row, metric, moved, budgets_of(plan, row).get(metric.name), is_a_flow(plan, row)))
    return found, gaps


def _values(records: list[TrialRecord], metric: Metric) -> list[float]:
    readings = (record.measured.get("cost") or record.measured["flow-cost"] for record in records)
    return [value for reading in readings if isinstance(value := reading.get(metric.key), int | float)]


def judge(plan: Plan, records: Records) -> Measured:
    found, gaps = figures(plan, records)
    failed = any(figure.verdict == "fail" for figure in found)
    has_gaps = bool(gaps) or any(figure.shift is None or figure.verdict == "inconclusive" for figure in found)
    has_budgets = any(figure.budget is not None for figure in found)
    verdict: Literal["pass", "fail", "inconclusive", "not-measured"] | None = "pass" if has_budgets else None
    if failed or has_gaps:
        verdict = "fail" if failed else "inconclusive" if any(figure.shift for figure in found) else "not-measured"
    repeats = plan.selection.seeds
    loads = (
        f"At each CPU speed {repeats} loads with the subject alternate with {repeats + 1} without, each in a new "
        f"browser context, on the real clock. A figure needs {LEAST_RUNS} of each."
    )
    section = Section(
        title="Cost",
        verdict=verdict,
        lead=" ".join(_lead(found)),
        tables=tuple(
            _table(plan, row, [figure for figure in found if figure.row == row]) for row in plan.selection.rows
        ),
        notes=(*gap_notes(gaps, "load"), loads, *_METHOD),
        plot=_plot(found, name_apps=len(plan.apps) > 1),
    )
    return Measured({"cost": section}, exit_code_of(failed=failed, has_gaps=has_gaps))


def _lead(found: list[Figure]) -> Iterator[str]:
    for figure in found:
        if figure.verdict in ("fail", "inconclusive"):
            relation = "is over" if figure.verdict == "fail" else "cannot be told from"
            budget = f"its budget of {figure.budget:g} {figure.metric.unit}"
            yield f"On {figure.row.app}, {figure.label} ({figure.added}) {relation} {budget}."
    first = [figure for figure in found if figure.row.app == found[0].row.app]
    changed = [f for f in first if f.metric.has_control and f.shift and f.shift.is_measurable]
    if changed:
        yield f"On {first[0].row.app}: {'; '.join(f'{f.label} {f.added}' for f in changed)}."
    elif any(figure.shift for figure in first):
        yield f"On {first[0].row.app}: {NO_CHANGE}."
    if missing := sum(figure.shift is None for figure in found):
        yield f"{counted(missing, 'figure')} of {len(found)} could not be measured."


def _table(plan: Plan, row: Row, found: list[Figure]) -> SectionTable:
    has_budgets = any(figure.budget is not None for figure in found)

    def cells(figure: Figure) -> tuple[str, ...]:
        metric, moved, shown = figure.metric, figure.shift, figure.metric.shown
        values = ("", "", figure.added, "", "")
        if moved:
            control, noise = (shown(moved.control), f"±{shown(moved.noise)}") if metric.has_control else ("", "")
            values = control, shown(moved.subject), figure.added, f"{shown(moved.low)} to {shown(moved.high)}", noise
        budget = "" if figure.budget is None else f"{figure.budget:g}: {figure.verdict}"
        return f"{metric.label} ({metric.unit})", *values, *([budget] if has_budgets else [])

    columns = ("figure", "control", "subject", "added", "interval", "noise", *(["budget"] if has_budgets else []))
    title = f"{row.app}/{row.layer}"
    if row.app in plan.targets:
        title = (
            f"The steps of {row.scenario}" if is_a_flow(plan, row) else f"Loading {plan.apps[row.app].definition.title}"
        )
    return SectionTable(title=title, columns=columns, rows=tuple(map(cells, found)))


def _plot(found: list[Figure], *, name_apps: bool) -> IntervalPlot:
    rows = [
        PlotRow(
            label=f"{figure.row.app}: " * name_apps + figure.label,
            estimate=moved.added,
            low=moved.low,
            high=moved.high,
            noise=(-moved.noise, moved.noise),
        )
        for figure in found
        if (moved := figure.shift) and figure.metric.unit == "ms" and figure.metric.has_control
        if not figure.is_of_a_flow
    ]
    return IntervalPlot(title="Time added to a first load", unit="ms", rows=tuple(rows))


def _is_settled(plan: Plan, batch: Batch, records: Records) -> bool:
    """Only a fault of the machine is tried again. Leaving out the subject's bad loads would flatter it."""
    record = records[batch[0].id][-1]
    return record.ending != "harness-error" and not record.conditions_unmet


COST = Measurement("cost", design.batches, design.spec, _is_settled, judge, runs_alone=True)
