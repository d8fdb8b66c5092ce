"""What the three measurements have in common. Pure, like each one's `design` and `judge` modules."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from compatctl.errors import Exit
from compatctl.judge.facts import why_inactive
from compatctl.plan.plan import Plan
from compatctl.plan.spec import TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Trial
from compatctl.records.section import Section
from compatctl.records.trial import Activity, TrialRecord
from compatctl.report.wording import counted

MOST_LISTED = 20

Records = Mapping[str, Sequence[TrialRecord]]
"""By trial id, in the order of the attempts."""
Batch = tuple[Trial, ...]
"""Trials that run one after the other in one tab, and are tried again together."""


@dataclass(frozen=True)
class Measured:
    sections: dict[str, Section]
    """By the name of the section's file."""
    exit_code: Exit
    pictures: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Measurement:
    name: str
    batches: Callable[[Plan], list[Batch]]
    spec: Callable[[Plan, Trial], TrialSpec]
    is_settled: Callable[[Plan, Batch, Records], bool]
    """False if another attempt could help."""
    judge: Callable[[Plan, Records], Measured]
    runs_alone: bool = False
    """One trial at a time, each in a new browser context."""


def last_record(records: Records, trial: Trial) -> TrialRecord | None:
    return attempts[-1] if (attempts := records.get(trial.id)) else None


def why_unusable(
    plan: Plan, trial: Trial, record: TrialRecord | None, control: TrialRecord | None = None
) -> str | None:
    """Why nothing may be concluded from this record."""
    who = "the page with the subject" if not trial.is_control else "the control"
    if record is None:
        return f"{who} was not run"
    if record.ending != "completed":
        return f"{who} ended as {record.ending}: {record.detail}"
    if record.conditions_unmet:
        return record.conditions_unmet[0]
    if not record.measured:
        return f"{who} gave no reading"
    spec = spec_of(plan, trial).but(expects_upload=False)
    return why_inactive(spec, control or record.model_copy(update={"activity": Activity()}), record)


def gap_notes(reasons: Iterable[str], noun: str) -> tuple[str, ...]:
    counts = Counter(reasons).most_common(MOST_LISTED)
    return tuple(f"Not measured, {counted(count, noun)}: {reason[:300]}" for reason, count in counts)


def exit_code_of(*, failed: bool, has_gaps: bool) -> Exit:
    return Exit.FAILED if failed else Exit.INCONCLUSIVE if has_gaps else Exit.PASSED


def section_verdict(
    *, failed: bool, measured: int, gaps: int
) -> Literal["pass", "fail", "inconclusive", "not-measured"]:
    return "fail" if failed else "not-measured" if not measured else "inconclusive" if gaps else "pass"
