"""From the flows' records to the gate and the recall."""

from collections import Counter
from dataclasses import dataclass

from compatctl.errors import Exit
from compatctl.genclass.flows import design
from compatctl.measure.measurement import (
    MOST_LISTED,
    Batch,
    Measured,
    Measurement,
    Records,
    exit_code_of,
    gap_notes,
    section_verdict,
    why_unusable,
)
from compatctl.measure.notices import Notice
from compatctl.plan.plan import Plan
from compatctl.plan.trials import Trial
from compatctl.records.section import Section, SectionTable
from compatctl.records.trial import TrialRecord
from compatctl.report.wording import NOT_MEASURED, counted, share

TITLE = "Flow expectations"
NOT_APPLICABLE = "not applicable"
SPANS = {"one-load": "in one page load", "sessions": "across sessions"}
_METHOD = (
    "A flow is repeated 12 times in one page load, or 10 times in each of 3 sessions that keep their storage. Any "
    "report so far is false, and the gate allows none. Then one step is broken: in the same load, or at the start of "
    "a fourth session. It is found by a new report of its kind.",
    "The harness checks in the page and at the server that every clean repeat had all its steps, and that the "
    "broken one had its click and lacked the step.",
)


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    clean_repeats: int = 0
    false: tuple[Notice, ...] = ()
    found: bool | None = None
    """None unless the absence is shown to have happened."""
    gap: str | None = None
    applies: bool = True
    """False where the subject says that it cannot see this kind of step in this app."""


def outcome(plan: Plan, trial: Trial, record: TrialRecord | None) -> Outcome:
    if (reason := why_unusable(plan, trial, record)) or record is None:
        return Outcome(trial, gap=reason)
    reading, absence = design.FlowReading.model_validate(record.measured["flow"]), design.case_of(trial)[0]
    steps, sessions = design.FLOW_BY_ABSENCE[absence].steps, reading.sessions
    repeats = [repeat for session in sessions for repeat in session.repeats]
    if reading.after_break is None or any(session.notices is None for session in sessions):
        return Outcome(trial, gap="the subject's probe gave no flow reports")
    if missing := {step for repeat in repeats for step in steps - repeat.steps}:
        return Outcome(trial, gap=f"a flow that should be clean had no {min(missing)}")
    if any(session.earlier != index for index, session in enumerate(sessions)):
        return Outcome(trial, gap="the page's storage did not last from one session to the next")
    false = tuple(notice for session in sessions for notice in session.notices or ())
    if absence in (getattr(record.probe, "blind_to", None) or ()):
        return Outcome(trial, len(repeats), false, applies=False)
    if not reading.broken.clicked or absence in reading.broken.steps:
        return Outcome(trial, len(repeats), false, gap=f"the absence of the {absence} did not happen")
    new = Counter(n.kind for n in reading.after_break) - Counter(n.kind for n in sessions[-1].notices or ())
    return Outcome(trial, len(repeats), false, found=absence in new)


def _best_outcome(plan: Plan, trial: Trial, records: Records) -> Outcome:
    """A false report stays counted even if that attempt's break did not take."""
    outcomes = [outcome(plan, trial, record) for record in records.get(trial.id, ())]
    return max(reversed(outcomes), key=lambda each: len(each.false), default=outcome(plan, trial, None))


def judge(plan: Plan, records: Records) -> Measured:
    outcomes = [_best_outcome(plan, trial, records) for trial in design.trials(plan)]
    if not outcomes:
        lead = "The subject's file has no `measures.flows`, so it makes no flow reports that could be counted."
        return Measured({"flows": Section(title=TITLE, verdict="not-measured", lead=lead)}, Exit.INCONCLUSIVE)
    gaps = [f"{each.trial.row.app}: {each.gap}" for each in outcomes if each.gap]
    false = [(each.trial, notice) for each in outcomes for notice in each.false]
    by_span = {span: [each for each in outcomes if design.case_of(each.trial)[1] == span] for span in SPANS}
    gate = "; ".join(f"{_false_reports(by_span[span])} {words}" for span, words in SPANS.items())
    tables = [_recall_table(outcomes)]
    if false:
        rows = [(trial.cell, notice.kind, notice.target) for trial, notice in false[:MOST_LISTED]]
        title = f"The first {len(rows)} of {counted(len(false), 'false report')}"
        tables.append(SectionTable(title=title, columns=("flow", "kind", "target"), rows=tuple(rows)))
    section = Section(
        title=TITLE,
        verdict=section_verdict(failed=bool(false), measured=sum(o.clean_repeats for o in outcomes), gaps=len(gaps)),
        lead=f"Reports on clean flows: {gate}. Found: {_found(outcomes)}.",
        tables=tuple(tables),
        notes=(*gap_notes(gaps, "flow"), *_left_out(outcomes), *_METHOD),
    )
    return Measured({"flows": section}, exit_code_of(failed=bool(false), has_gaps=bool(gaps)))


def _false_reports(outcomes: list[Outcome], kind: str | None = None) -> str:
    repeats = sum(each.clean_repeats for each in outcomes)
    count = sum(kind in (None, notice.kind) for each in outcomes for notice in each.false)
    return f"{count:,} in {counted(repeats, 'repeat')}" if repeats else NOT_MEASURED


def _left_out(outcomes: list[Outcome]) -> list[str]:
    apps: dict[str, set[str]] = {}
    for each in (each for each in outcomes if not each.applies):
        apps.setdefault(design.case_of(each.trial)[0], set()).add(each.trial.row.app)
    return [
        f"Not applicable: the subject says that it can see no {absence} in {', '.join(sorted(names))}."
        for absence, names in apps.items()
    ]


def _found(outcomes: list[Outcome]) -> str:
    if outcomes and not any(each.applies for each in outcomes):
        return NOT_APPLICABLE
    happened = [each.found for each in outcomes if each.found is not None]
    return share(sum(happened), len(happened), "absence")


def _recall_table(outcomes: list[Outcome]) -> SectionTable:
    rows = []
    for absence in design.FLOW_BY_ABSENCE:
        own = [each for each in outcomes if design.case_of(each.trial)[0] == absence]
        breaks = [each.found is not None for each in own if each.applies]
        happened = NOT_APPLICABLE if own and not breaks else share(sum(breaks), len(breaks), "break")
        found = [_found([each for each in own if design.case_of(each.trial)[1] == span]) for span in SPANS]
        rows.append((absence, happened, *found, _false_reports(outcomes, absence)))
    columns = ("absence", "shown to have happened", *(f"found {words}" for words in SPANS.values()), "false reports")
    return SectionTable(title="Recall and false reports", columns=columns, rows=tuple(rows))


def _is_settled(plan: Plan, batch: Batch, records: Records) -> bool:
    return outcome(plan, batch[0], records[batch[0].id][-1]).gap is None


FLOWS = Measurement("flows", design.batches, design.spec, _is_settled, judge)
