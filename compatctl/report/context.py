"""What a report may draw on beyond the summary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from compatctl.judge.diff import RunDiff
from compatctl.records.section import Section
from compatctl.records.summary import Evidence, Summary
from compatctl.records.trial import TrialRecord
from compatctl.report.blocks import Chapter, Fact

RecordPair = tuple[TrialRecord | None, TrialRecord | None]


def _no_records(_evidence: Evidence) -> RecordPair:
    return None, None


def _no_pictures(_group: str) -> Sequence[TrialRecord]:
    return ()


@dataclass(frozen=True)
class Baseline:
    """An earlier run, with its extension's facts and its measurements."""

    summary: Summary
    diff: RunDiff
    facts: Sequence[Fact] = ()
    sections: Sequence[Section] = ()


@dataclass(frozen=True)
class Included:
    """Another run of the same subject."""

    name: str
    summary: Summary
    context: "ReportContext"

    @property
    def title(self) -> str:
        return f"The {self.name} run"


@dataclass(frozen=True)
class ReportContext:
    notes: Mapping[str, str] = field(default_factory=dict)
    """Analyses, by `app-layer-scenario-mode` or `discovery-app-layer`."""
    baseline: Baseline | None = None
    records: Callable[[Evidence], RecordPair] = _no_records
    """The control's and the subject's record of that attempt. Asked only for the cells that the page shows in full."""
    pictured: Callable[[str], Sequence[TrialRecord]] = _no_pictures
    """A group's records whose steps have pictures."""
    sections: tuple[Section, ...] = ()
    measured: tuple[str, ...] = ()
    """The names of the sections' files."""
    included: Sequence[Included] = ()
    facts: Sequence[Fact] = ()
    chapters: Sequence[Chapter] = ()
    limits: Sequence[str] = ()
    """These three are an extension's."""
