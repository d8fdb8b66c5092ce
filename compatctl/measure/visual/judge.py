"""From the views' records to the two visual sections."""

import base64

from compatctl.measure.measurement import (
    MOST_LISTED,
    Batch,
    Measured,
    Measurement,
    Records,
    exit_code_of,
    gap_notes,
    last_record,
    section_verdict,
)
from compatctl.measure.visual import design
from compatctl.measure.visual.pixels import Change, compare
from compatctl.measure.visual.reports import reports_section, why_unplanted
from compatctl.plan.plan import Plan
from compatctl.plan.trials import Trial
from compatctl.records.section import Section, SectionTable
from compatctl.report.wording import rate

PICTURES_FOLDER = "screenshots"
_METHOD = (
    "A view is one page after its scenario, at 1280x800 or 390x844, light or dark. It is photographed at the top, "
    "with one control hovered and one focused, and at its end if it scrolls. Any pixel counts, if two attempts show "
    f"a difference and their controls agree. The measurement's {PICTURES_FOLDER}/ has both sides of each one listed."
)


def judge(plan: Plan, records: Records) -> Measured:
    comparisons = [compare(plan, view, records) for view in design.views(plan)]
    gaps = [f"{each.view.row.app}: {each.gap}" for each in comparisons if each.gap]
    changed = [(each.view, each.change) for each in comparisons if each.change]
    measured, listed = len(comparisons) - len(gaps), changed[:MOST_LISTED]
    rows = tuple((view.cell, change.look, f"{change.pixels:,}", change.where) for view, change in listed)
    pixels = Section(
        title="Screenshots",
        verdict=section_verdict(failed=bool(changed), measured=measured, gaps=len(gaps)),
        lead=f"Clean views that look different with the subject: {rate(len(changed), measured, 'view')}."
        + f" {len(gaps)} of {len(comparisons)} could not be measured." * bool(gaps),
        tables=(SectionTable(columns=("view", "look", "pixels", "where"), rows=rows),) if rows else (),
        notes=(*gap_notes(gaps, "view"), _METHOD),
    )
    reports = reports_section(plan, records)
    verdicts = {pixels.verdict, reports.verdict} if design.has_reports(plan) else {pixels.verdict}
    return Measured(
        {"visual-pixels": pixels, "visual-reports": reports},
        exit_code_of(failed="fail" in verdicts, has_gaps=verdicts != {"pass"}),
        {name: picture for view, change in listed for name, picture in _pictures(view, change).items()},
    )


def _pictures(view: Trial, change: Change) -> dict[str, bytes]:
    stem = "-".join([view.row.app, view.row.scenario, *(value for _, value in view.axes)])
    sides = {"control": change.control, "subject": change.subject}
    return {f"{PICTURES_FOLDER}/{stem}-{side}.png": base64.b64decode(png) for side, png in sides.items() if png}


def _is_settled(plan: Plan, batch: Batch, records: Records) -> bool:
    trial = batch[-1]
    if design.fault_of(trial):
        return why_unplanted(plan, trial, last_record(records, trial)) is None
    return compare(plan, trial, records).gap is None


VISUAL = Measurement("visual", design.batches, design.spec, _is_settled, judge)
