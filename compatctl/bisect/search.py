"""The search itself. Pure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

Mark = Literal["good", "bad", "skip"]


@dataclass(frozen=True)
class Boundary:
    good: str
    bad: str
    skipped: tuple[str, ...]
    """Every version between the two. With any, the change may lie in one of them."""


def versions_between(published: Sequence[str], good: str, bad: str, *, prereleases: bool) -> list[str]:
    """From the good end to the bad one, whichever is newer. `published` is in ascending order."""
    first, last = sorted((published.index(good), published.index(bad)))
    inner = [version for version in published[first + 1 : last] if prereleases or "-" not in version.partition("+")[0]]
    return [good, *(inner if published[first] == good else reversed(inner)), bad]


def search(versions: Sequence[str], judge: Callable[[str], Mark]) -> Boundary:
    """The first version is known to be good and the last to be bad. No version is judged twice."""
    good, bad = 0, len(versions) - 1
    skipped: set[int] = set()
    while untried := [index for index in range(good + 1, bad) if index not in skipped]:
        # Versions that cannot be judged come in runs, so look in the middle of the longest stretch without one.
        edges = [good, *sorted(index for index in skipped if good < index < bad), bad]
        middle = max((end - start, (start + end) // 2) for start, end in pairwise(edges))[1]
        assert middle in untried
        match judge(versions[middle]):
            case "good":
                good = middle
            case "bad":
                bad = middle
            case "skip":
                skipped.add(middle)
    return Boundary(versions[good], versions[bad], tuple(versions[good + 1 : bad]))
