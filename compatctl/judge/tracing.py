"""Finds the patched members that make each difference, by asking what is left when some are put back."""

import re
from collections import Counter
from collections.abc import Generator, Sequence
from typing import TypeVar

MOST_TRIES = 40
MOST_MEMBERS = 6
"""A difference that needs more back than this is not told by naming them."""

Members = tuple[str, ...]
Found = TypeVar("Found")
Search = Generator[Members, set[str], Found]
"""Yields the members to put back, and is sent the names of the differences that are left."""


class _OutOfTries(Exception):
    pass


class _Tries:
    def __init__(self) -> None:
        self._left: dict[frozenset[str], set[str]] = {}

    def left_with(self, members: Members) -> Search[set[str]]:
        if (key := frozenset(members)) not in self._left:
            if len(self._left) >= MOST_TRIES:
                raise _OutOfTries
            self._left[key] = yield members
        return self._left[key]

    def fewest(self, name: str, members: Members, beside: Members = ()) -> Search[Members]:
        """With `beside`, all of `members` are known to end it."""
        if len(members) == 1:
            return members
        first, second = members[: len(members) // 2], members[len(members) // 2 :]
        for half in (first, second):
            if name not in (yield from self.left_with(beside + half)):
                return (yield from self.fewest(name, half, beside))
        needed = yield from self.fewest(name, first, beside + second)
        return needed + (yield from self.fewest(name, second, beside + needed))


def trace(names: set[str], patched: Sequence[str]) -> Search[dict[str, Members]]:
    """`names` show with nothing put back, and end with all of `patched` put back."""
    tries, traced = _Tries(), dict[str, Members]()
    try:
        while untraced := sorted(names - traced.keys()):
            name, guess = untraced[0], _named_in(untraced[0], patched)
            if not guess or name in (yield from tries.left_with(guess)):
                guess = tuple(sorted((yield from tries.fewest(name, tuple(patched)))))
            # The search trusts that a trial repeats. This shows whether it did.
            ended = set(untraced) - (yield from tries.left_with(guess))
            traced |= dict.fromkeys(ended, guess) if name in ended and len(guess) <= MOST_MEMBERS else {name: ()}
    except _OutOfTries:
        pass
    return traced


def _named_in(name: str, patched: Sequence[str]) -> Members:
    """The member that is worth trying first."""
    words = set(re.findall(r"\w+", name))
    shared = Counter({each: len(words & set(each.split("."))) for each in patched if each.split(".")[-1] in words})
    return tuple(member for member, _ in shared.most_common(1))
