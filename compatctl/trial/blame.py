"""Finds which of the programs that share a page makes the subject throw."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from compatctl.records.calls import LIBRARY, CallResult, Program

MOST_BLAMED = 3
Results = dict[str, CallResult]
"""By each program's key."""


class Batch(NamedTuple):
    results: Results
    suspect: Program | None
    """If any error came, the program that was running then. The first program's result holds the error."""
    raised: Sequence[str] = ()


Run = Callable[[Sequence[Program], Sequence[str]], Awaitable[Batch]]
"""Takes the programs, and the errors to ignore."""


async def with_the_blame_placed(run: Run, programs: Sequence[Program]) -> Results:
    """A program that brings an error by itself has the result of running alone, and the rest run without it."""
    batch, blamed, ignored = await run(programs, ()), Results(), list[str]()
    if batch.suspect and programs[0].member.startswith(LIBRARY) and (bare := await run(programs[:1], ())).suspect:
        # What it throws in any page must not hide what it throws in some.
        blamed, programs, ignored = bare.results, programs[1:], [*bare.raised]
        batch = await run(programs, ignored) if programs else Batch({}, None)
    while batch.suspect and programs[1:] and len(blamed) < MOST_BLAMED + bool(ignored):
        alone = await run([batch.suspect], ignored)
        if not alone.suspect:
            alone = await run([await _by_halves(run, programs, ignored)], ignored)
        if not alone.suspect:
            break
        blamed, programs = blamed | alone.results, [each for each in programs if each is not alone.suspect]
        batch = await run(programs, ignored)
    return batch.results | blamed


async def _by_halves(run: Run, suspects: Sequence[Program], ignored: Sequence[str]) -> Program:
    while half := suspects[: len(suspects) // 2]:
        suspects = half if (await run(half, ignored)).suspect else suspects[len(half) :]
    return suspects[0]
