"""The programs of each attempt: all of them at first, and then those that differed, each also in shorter forms."""

from collections import Counter
from collections.abc import Collection, Sequence

from compatctl.plan.spec import TrialSpec
from compatctl.programs.generate import programs_for
from compatctl.programs.histories import AMONG_ELEMENTS
from compatctl.programs.shrink import reductions
from compatctl.records.calls import ELEMENT, Footprint, Program
from compatctl.records.summary import Difference

SHRUNK_FOR_A_NAME = 2
SECONDS_FOR_A_PROGRAM, SECONDS_FOR_A_HISTORY = 0.15, 60


def with_programs(
    specs: Sequence[TrialSpec], footprints: tuple[Footprint, ...], doubtful: Sequence[Difference], *, is_whole: bool
) -> list[TrialSpec]:
    declined = tuple(name for spec in specs for each in spec.libraries for name in each.definition.unsupported)
    every = tuple(each for each in programs_for(footprints, specs[0].seed) if not each.form.endswith(declined))
    by_key, shrunk = {each.key: each for each in every}, Counter[str]()
    chosen: dict[str, Program] = {}
    for found in sorted(doubtful, key=lambda each: len(each.code)):
        if (program := by_key.get(key_of(found))) and program.key not in chosen:
            shrunk[found.name] += 1
            forms = reductions(program) if shrunk[found.name] <= SHRUNK_FOR_A_NAME else ()
            chosen |= {each.key: each for each in (*forms, program)}
    few = sorted(chosen.values(), key=lambda each: (each.history, each.member))
    programs = every if is_whole else with_their_page(few, every)
    histories = {each.history for each in programs} - {()}
    seconds = SECONDS_FOR_A_PROGRAM * len(programs) + SECONDS_FOR_A_HISTORY * len(histories)
    return [spec.but(programs=programs, is_partial=not is_whole, timeout_s=spec.timeout_s + seconds) for spec in specs]


def with_their_page(programs: Sequence[Program], every: Sequence[Program]) -> tuple[Program, ...]:
    """A call among elements needs the elements. They come last, since each is removed as its program ends."""
    histories = {each.history for each in programs if each.form == AMONG_ELEMENTS}
    page = {each.key: each for each in every if each.member.startswith(ELEMENT) and each.history in histories}
    return (*(each for each in programs if each.key not in page), *page.values())


def key_of(found: Difference) -> str:
    """That of the program which showed it."""
    return found.place.partition(" ")[0]


def programs_showing(differences: Collection[Difference], programs: Sequence[Program]) -> tuple[Program, ...]:
    keys = set(map(key_of, differences))
    return tuple(each for each in programs if each.key in keys)
