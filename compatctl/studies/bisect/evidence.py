"""What one version's run proves about the differences that are sought. Pure."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from compatctl.judge.facts import why_inactive
from compatctl.judge.group import GroupJudge, Question
from compatctl.matrix.subject import CONTROLS
from compatctl.studies.bisect.search import Mark

Sighting = tuple[str, str]
"""A cell and the name of a difference."""


@dataclass(frozen=True)
class Observed:
    confirmed: frozenset[Sighting] = frozenset()
    doubts: dict[str, str] = field(default_factory=dict)
    """By cell: why a difference could have gone unseen there."""

    def mark(self, sought: Collection[Sighting]) -> tuple[Mark, str]:
        if found := sorted({name for _, name in self.confirmed.intersection(sought)}):
            return "bad", ", ".join(found)
        doubt = next((f"{cell}: {self.doubts[cell]}" for cell, _ in sorted(sought) if cell in self.doubts), None)
        return ("skip", doubt) if doubt else ("good", "")


def sought_between(good: Observed, bad: Observed) -> set[Sighting]:
    """What the bad end has and the good end is seen to lack."""
    return {sighting for sighting in bad.confirmed - good.confirmed if sighting[0] not in good.doubts}


def observe(judges: Iterable[GroupJudge]) -> Observed:
    confirmed: set[Sighting] = set()
    doubts = {}
    for judge in judges:
        for question in judge.questions if judge.group.kind != "sample" else ():
            resolution = judge.resolution(question)
            if resolution.verdict == "fail":
                confirmed |= {(question.cell, found.name) for found in resolution.differences}
            if doubt := _doubt(judge, question):
                doubts[question.cell] = doubt
    return Observed(frozenset(confirmed), doubts)


def _doubt(judge: GroupJudge, question: Question) -> str | None:
    """A version that fails before it can act lacks the difference, and is not good for that."""
    resolution, pair = judge.resolution(question), question.pair
    if resolution.verdict != "fail":
        return resolution.reason if resolution.verdict == "inconclusive" else None
    control, subject = (judge.records[trial.id, resolution.attempt or 1] for trial in (pair.controls[0], pair.subject))
    if subject.ending != "completed":
        return f"{subject.ending}: {subject.detail}"
    if len(pair.controls) == len(CONTROLS) and (compared := judge.compared_controls(pair)) and compared[1]:
        return "the two controls differ"
    return None if question.check == "kill-switch" else why_inactive(judge.plan, pair.subject, control, subject)
