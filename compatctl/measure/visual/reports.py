"""The subject's visual reports: false ones on clean views, and recall on planted faults."""

from collections import Counter
from dataclasses import dataclass, field

from compatctl.measure.measurement import (
    MOST_LISTED,
    Records,
    gap_notes,
    last_record,
    section_verdict,
    why_unusable,
)
from compatctl.measure.notices import Notice, visual_notices
from compatctl.measure.visual import design
from compatctl.measure.visual.pixels import why_unclean
from compatctl.plan.plan import Plan
from compatctl.plan.trials import Trial
from compatctl.records.section import Section, SectionTable
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import NOT_MEASURED, counted, rate, share

TITLE = "Visual reports"
_SILENT = "the subject's probe gave no visual reports"
_METHOD = (
    "Every finding and every fix on a clean view is false. A planted fault is found by a report that its clean view "
    "did not get, and that has the fault's kind or selects its element. A fault that did not take effect is left out."
)


@dataclass
class Recall:
    planted: int = 0
    found: int = 0
    fixed: int = 0
    others: int = 0
    """New reports that do not name the fault."""
    gaps: list[str] = field(default_factory=list)


def _notices(record: TrialRecord | None) -> tuple[Notice, ...] | None:
    return visual_notices(record.probe if record else None)


def _clean_notices(plan: Plan, view: Trial, records: Records) -> tuple[Notice, ...] | str:
    """Those of the attempt that had most, or why there are none to count."""
    controls, subjects = records.get(design.control_of(view).id, ()), records.get(view.id, ())
    sound = [pair[1] for pair in zip(controls, subjects, strict=False) if not why_unclean(plan, view, *pair)]
    if heard := [notices for record in sound if (notices := _notices(record)) is not None]:
        return max(heard, key=len)
    last = last_record(records, design.control_of(view)), last_record(records, view)
    return why_unclean(plan, view, *last) or _SILENT


def why_unplanted(plan: Plan, trial: Trial, record: TrialRecord | None) -> str | None:
    if reason := why_unusable(plan, trial, record):
        return reason
    assert record
    if not design.reading_of(record).took_effect:
        return f"{design.fault_of(trial)} did not take effect"
    return None if _notices(record) is not None else _SILENT


def _recall(plan: Plan, records: Records, clean: dict[Trial, tuple[Notice, ...]]) -> dict[str | None, Recall]:
    by_fault: dict[str | None, Recall] = {fault: Recall() for fault in design.FAULTS}
    for trial, view in design.plants(plan):
        fault, record = design.fault_of(trial), last_record(records, trial)
        tally = by_fault[fault]
        reason = why_unplanted(plan, trial, record) or (None if view in clean else "its clean view was not measured")
        if reason or record is None:
            tally.gaps.append(f"{trial.row.app}: {reason}")
            continue
        usual = {(notice.kind, notice.target) for notice in clean[view]}
        new = [notice for notice in _notices(record) or () if (notice.kind, notice.target) not in usual]
        on_fault = design.reading_of(record).on_fault
        hits = [notice for notice in new if notice.kind == fault or notice.target in on_fault]
        tally.planted += 1
        tally.found += bool(hits)
        tally.fixed += any(notice.fixed for notice in hits)
        tally.others += len(new) - len(hits)
    return by_fault


def reports_section(plan: Plan, records: Records) -> Section:
    if not design.has_reports(plan):
        lead = "The subject's file has no `measures.visual`, so it makes no visual reports that could be counted."
        return Section(title=TITLE, verdict="not-measured", lead=lead)
    outcomes = {view: _clean_notices(plan, view, records) for view in design.views(plan)}
    clean = {view: notices for view, notices in outcomes.items() if not isinstance(notices, str)}
    view_gaps = [f"{view.row.app}: {reason}" for view, reason in outcomes.items() if isinstance(reason, str)]
    false = [(view, notice) for view, notices in clean.items() for notice in notices]
    recall = _recall(plan, records, clean)
    fault_gaps = [gap for tally in recall.values() for gap in tally.gaps]
    found = share(sum(t.found for t in recall.values()), sum(t.planted for t in recall.values()), "planted fault")
    fixes = sum(notice.fixed for _, notice in false)
    on_views = f"{len(false):,} in {counted(len(clean), 'view')}" if false else f"on {rate(0, len(clean), 'view')}"
    lead = (
        f"False reports on clean views: {on_views}, with {fixes} false fixes. Found: {found}."
        if clean
        else "No clean view could be measured."
    )
    tables = [_recall_table(recall, Counter(notice.kind for _, notice in false), len(clean))]
    if false:
        rows = [(v.cell, n.kind, n.target, "yes" if n.fixed else "no") for v, n in false[:MOST_LISTED]]
        title = f"The first {len(rows)} of {counted(len(false), 'false report')}"
        tables.append(SectionTable(title=title, columns=("view", "kind", "target", "fixed"), rows=tuple(rows)))
    return Section(
        title=TITLE,
        verdict=section_verdict(failed=bool(false), measured=len(clean), gaps=len(view_gaps) + len(fault_gaps)),
        lead=lead,
        tables=tuple(tables),
        notes=(*gap_notes(view_gaps, "view"), *gap_notes(fault_gaps, "fault"), _METHOD),
    )


def _recall_table(recall: dict[str | None, Recall], false: Counter[str], views: int) -> SectionTable:
    def false_reports(count: int) -> str:
        return f"{count} in {counted(views, 'view')}" if views else NOT_MEASURED

    rows = [
        (
            str(fault),
            share(tally.found, tally.planted, "fault"),
            false_reports(false[str(fault)]),
            *((str(tally.fixed), str(tally.others)) if tally.planted else ("", "")),
        )
        for fault, tally in recall.items()
    ]
    others = sum(count for kind, count in false.items() if kind not in recall)
    rows.append(("any other kind", "", false_reports(others), "", ""))
    columns = ("kind", "found", "false reports on clean views", "fixed", "other reports beside the fault")
    return SectionTable(title="Recall and false reports", columns=columns, rows=tuple(rows))
