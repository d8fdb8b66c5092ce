"""The programs for a footprint. The same footprint and seed always give the same ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from compatctl.programs.calls import calls_of
from compatctl.programs.histories import with_histories
from compatctl.programs.recipes import recipes
from compatctl.programs.writer import Writer
from compatctl.records.calls import GESTURE, Footprint, Patch, Program

MOST_PROGRAMS = 4000


@lru_cache(maxsize=4)
def programs_for(footprints: tuple[Footprint, ...], seed: int) -> tuple[Program, ...]:
    """`footprints` has one for each mode."""
    if not footprints:
        return ()
    footprint = Footprint.of_all(footprints)
    calls = _calls([each for each in footprint.members if each.can_be_called], seed)
    return (*_gestures(footprint), *calls, *with_histories(footprint, seed))


def _calls(patches: Sequence[Patch], seed: int) -> list[Program]:
    by_member = [calls_of(each, seed) for each in patches]
    # Members with few programs leave their share to those with many.
    room, kept = MOST_PROGRAMS, {}
    for done, index in enumerate(sorted(range(len(by_member)), key=lambda at: len(by_member[at]))):
        kept[index] = by_member[index][: -(-room // (len(by_member) - done))]
        room -= len(kept[index])
    return [program for index in sorted(kept) for program in kept[index]]


def _gestures(footprint: Footprint) -> Iterator[Program]:
    heard = {listener.partition(":")[2] for listener in footprint.listeners}
    for name, gesture in recipes().gestures.items():
        for target in (gesture.targets or ["page"]) if heard & set(gesture.events) else ():
            writer = Writer(Random(0))
            writer.add(gesture.do, it=writer.add(recipes().targets[target]))
            yield Program(member=GESTURE + name, form=target, lines=tuple(writer.lines), call=len(writer.lines) - 1)
