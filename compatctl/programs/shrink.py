"""Shorter forms of a program. Trying one needs a page on each side, so all are tried at once, in one attempt."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from compatctl.programs.writer import BINDING, names_in
from compatctl.records.calls import Program

MOST_EXTRAS = 2


def reductions(program: Program) -> Iterator[Program]:
    """Shortest first: with none of its extras, with each one, with each two, and whole."""
    extras, seen = program.extras, set()
    for kept in (*(each for size in range(MOST_EXTRAS + 1) for each in combinations(extras, size)), extras):
        dropped = {line for extra in extras if extra not in kept for line in range(*extra)}
        numbers = [number for number in range(len(program.lines)) if number not in dropped]
        lines = tuple(program.lines[number] for number in numbers)
        if lines not in seen and not _uses(lines, [program.lines[number] for number in dropped]):
            seen.add(lines)
            yield program.model_copy(update={"lines": lines, "call": numbers.index(program.call), "extras": ()})


def _uses(lines: Sequence[str], dropped: Sequence[str]) -> bool:
    unbound = {found[1] for line in dropped if (found := BINDING.match(line))}
    return any(found[1] in unbound for line in lines for found in names_in(line))
