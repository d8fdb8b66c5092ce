"""A key is one small thing that a trial showed, such as an attribute after a step or the count of a call."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final, TypeVar

from compatctl.judge.differences import difference
from compatctl.judge.facets.tree import Forest, Node
from compatctl.plan.spec import Comparison
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import Change

UNSEEN: Final = ...
"""The value of a side that did not get so far. None is that of a side which lacks the thing."""
Value = Hashable
Read = TypeVar("Read")


@dataclass(slots=True)
class Key:
    facet: str
    locator: str
    values: Sequence[Value]
    """Each side's. Empty where all are the same."""
    part: str = ""
    place: str = ""
    """The element or the call, as a person would name it."""
    step: int | None = None
    """None for what belongs to the whole trial."""
    weight: int = 1
    """How many keys it stands for, such as all those of an element that comes and goes."""
    tell: Callable[[int, int], Difference] | None = None
    """Makes the difference between two sides, where their values alone would not explain it."""
    allowed: Collection[int] = ()
    """The sides whose value the promise or a tolerance allows."""
    is_firm: bool = False
    """Apps hardly ever vary in it by themselves: a write, an error or a call's result."""
    is_loose: bool = False
    """Even a scripted app may vary in it."""
    is_purpose: bool = False
    """What the flow is for, so that it has no verdict if such keys vary."""
    is_breakage: bool = False
    """It counts even where the subject did not get to its work."""
    selector: str = ""
    selected_keys: int = 0
    """How many keys a mask with that selector would leave out."""
    change: Change = "result"

    def told(self, control: int, other: int) -> Difference:
        if self.tell:
            return self.tell(control, other)
        usual, found = ("absent" if self.values[at] is None else str(self.values[at]) for at in (control, other))
        return difference(self.facet, self.locator, usual, found, self.part, kind=self.change)


@dataclass(frozen=True)
class Sides:
    comparison: Comparison
    records: Sequence[TrialRecord]
    """The controls, of which the first is whole, and then the subject's trials."""
    controls: int

    @property
    def is_transparent(self) -> bool:
        return self.comparison.promise == "transparent"

    @property
    def subjects(self) -> range:
        return range(self.controls, len(self.records))

    @property
    def whole(self) -> dict[int, TrialRecord]:
        """Those that went through all of it, by their place."""
        return {at: each for at, each in enumerate(self.records) if each.ending == "completed" and not each.is_partial}

    @cached_property
    def documents(self) -> list[list[Node | None]]:
        """Each side's page after each step."""
        forest = Forest()
        return [forest.documents(each) for each in self.records]

    def values(self, by_side: dict[int, Read], read: Callable[[Read], Value]) -> list[Value]:
        return [read(by_side[at]) if at in by_side else UNSEEN for at in range(len(self.records))]

    def table(self, by_side: Mapping[int, Mapping[Read, Value]]) -> Iterator[tuple[Read, list[Value]]]:
        """Each name that any side has, with every side's value for it."""
        for name in dict.fromkeys(name for own in by_side.values() for name in own):
            yield name, [by_side[at].get(name) if at in by_side else UNSEEN for at in range(len(self.records))]

    def lacked_by_controls(self, values: Sequence[Value]) -> bool:
        return all(each is None or each is UNSEEN for each in values[: self.controls])

    def beside_the_first(
        self,
        differ: Callable[[TrialRecord, TrialRecord], Iterable[tuple[str, Difference]]],
        *,
        only_subjects: bool = False,
        is_firm: bool = False,
    ) -> Iterator[Key]:
        """For what has no value of its own, such as being late: whether each side departs from the first control."""
        found = {
            at: {(place, each.name): each for place, each in differ(self.records[0], record)}
            if at >= self.controls or (at and not only_subjects)
            else {}
            for at, record in self.whole.items()
        }
        for name, example in {name: each for own in found.values() for name, each in own.items()}.items():
            yield self._departure(found, name, example, is_firm=is_firm)

    def _departure(
        self,
        found: dict[int, dict[tuple[str, str], Difference]],
        name: tuple[str, str],
        like: Difference,
        *,
        is_firm: bool,
    ) -> Key:
        def tell(_control: int, other: int) -> Difference:
            swapped = like.model_copy(update={"control": like.subject, "subject": like.control})
            return found[other].get(name, swapped)

        values = self.values(found, lambda own: name in own)
        # Where most controls depart from the first, a subject that keeps to it has done nothing wrong.
        alike = [at for at, own in found.items() if name not in own]
        return Key(like.facet, like.locator, values, like.key, name[0], tell=tell, allowed=alike, is_firm=is_firm)
