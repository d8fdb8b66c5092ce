"""For a scenario that generates calls: the trials that find the footprint, and the programs of each attempt."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from compatctl.judge.facets.calls import differing_calls, exercised
from compatctl.judge.table import Facts, Rule
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.programs.generate import programs_for
from compatctl.programs.shrink import reductions
from compatctl.records.calls import Footprint, Program
from compatctl.records.trial import TrialRecord

SURVEYS = (0, -1)
"""The attempts in which a footprint is looked for. They come before the first that is judged."""
PROGRAMS_FOR_A_NAME = 2
SECONDS_FOR_A_PROGRAM = 0.15

Records = Mapping[tuple[str, int], TrialRecord]


def footprint_in(records: Records, spec: TrialSpec) -> Footprint | None:
    surveys = filter(None, (records.get((spec.name.id, attempt)) for attempt in SURVEYS))
    return next((Footprint.model_validate(r.measured["footprint"]) for r in surveys if "footprint" in r.measured), None)


def next_surveys(comparisons: Sequence[Comparison], records: Records) -> tuple[int, list[TrialSpec]]:
    lacking = [each.candidate for each in comparisons if not footprint_in(records, each.candidate)]
    for attempt in SURVEYS:
        if specs := [spec for spec in lacking if (spec.name.id, attempt) not in records]:
            return attempt, [spec.but(steps=(), instruments={"footprint": {}}) for spec in specs]
    return 0, []


def with_programs(
    specs: Iterable[TrialSpec], histories: Mapping[Comparison, Mapping[int, Facts]], records: Records, attempt: int
) -> list[TrialSpec]:
    programs = _programs(histories, records, attempt)
    seconds = SECONDS_FOR_A_PROGRAM * len(programs)
    return [spec.but(programs=programs, timeout_s=spec.timeout_s + seconds) for spec in specs]


def _programs(
    histories: Mapping[Comparison, Mapping[int, Facts]], records: Records, attempt: int
) -> tuple[Program, ...]:
    """All of them, until some differ. From then on those, each also in shorter forms."""
    footprints = tuple(filter(None, (footprint_in(records, each.candidate) for each in histories)))
    every = programs_for(footprints, next(iter(histories)).candidate.seed)
    for earlier in range(1, attempt):
        judged = {each: history[earlier] for each, history in histories.items() if earlier in history}
        chosen: dict[str, list[Program]] = {}
        for comparison, facts in judged.items():
            *controls, subject = (records.get((spec.name.id, earlier)) for spec in comparison.specs)
            names = {found.name for found in facts.differences}
            usual = list(filter(None, controls))
            for program, _, found in differing_calls(usual, subject) if subject and usual else ():
                own = chosen.setdefault(found.name, [])
                own += [program] * (found.name in names and len(own) < PROGRAMS_FOR_A_NAME and program not in own)
        if shorter := {each.key: each for own in chosen.values() for whole in own for each in reductions(whole)}:
            # A pair that had no verdict, or failed otherwise, must meet every program again.
            is_told = all(
                facts.rule is Rule.KEPT or {found.facet for found in facts.differences} == {"call"}
                for facts in judged.values()
            )
            return (*(() if is_told else every), *sorted(shorter.values(), key=lambda each: each.member))
    return every


def programs_showing(
    names: Collection[str], controls: Sequence[TrialRecord], subject: TrialRecord
) -> tuple[Program, ...]:
    """The shortest for each name."""
    shortest = {found.name: program for program, _, found in reversed(differing_calls(controls, subject))}
    return tuple(
        sorted({shortest[name] for name in names if name in shortest}, key=lambda each: (each.member, each.key))
    )


def exercised_in(comparison: Comparison, records: Records) -> tuple[set[str], int]:
    """The members, and how many programs ran, in the first attempt that every side completed."""
    for attempt in sorted({attempt for _, attempt in records if attempt > 0}):
        sides = [records.get((spec.name.id, attempt)) for spec in comparison.specs]
        if len(done := [side for side in sides if side and side.ending == "completed"]) == len(sides):
            return exercised(done[:-1], done[-1]), len(done[-1].calls)
    return set(), 0
