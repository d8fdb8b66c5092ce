"""The one comparer. From the controls it learns whether each key is steady or varies, and holds the subject to that."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from compatctl.judge.chance import Count
from compatctl.judge.facets.calls import call_keys
from compatctl.judge.facets.checks import check_keys
from compatctl.judge.facets.content import content_keys
from compatctl.judge.facets.errors import error_keys
from compatctl.judge.facets.page import page_keys
from compatctl.judge.facets.requests import request_keys
from compatctl.judge.facets.screens import time_keys
from compatctl.judge.facets.storage import storage_keys
from compatctl.judge.keys import UNSEEN, Key, Sides
from compatctl.judge.kinds import is_within
from compatctl.records.summary import Difference

MOST_RIVALS = 30
ENOUGH_CONTROLS = 10


@dataclass(frozen=True)
class Finding:
    key: Key
    sightings: dict[int, Difference]
    """By the side that showed it."""
    count: Count

    @property
    def difference(self) -> Difference:
        return next(iter(self.sightings.values()))

    @property
    def identity(self) -> tuple[str, str]:
        return self.difference.name, self.difference.fingerprint


@dataclass
class Compared:
    findings: list[Finding] = field(default_factory=list)
    """The earliest first."""
    excused: list[Difference] = field(default_factory=list)
    varying: list[Key] = field(default_factory=list)
    unsettled: list[Key] = field(default_factory=list)
    """Those among them on which not even most controls agree."""
    keys: Counter[str] = field(default_factory=Counter)
    """By facet."""
    purposes: int = 0

    def rivals_of(self, key: Key) -> int:
        alike = (each for each in self.varying if (each.facet, each.is_firm) == (key.facet, key.is_firm))
        return min(MOST_RIVALS, len({(each.locator, each.place) for each in alike}))


def keys_of(sides: Sides) -> Iterator[Key]:
    yield from error_keys(sides)
    if sides.comparison.scenario.generates_calls:
        yield from call_keys(sides)
        return
    for facet in (check_keys, request_keys, content_keys, page_keys, storage_keys, time_keys):
        yield from facet(sides)


def compare(
    sides: Sides, keys: Iterable[Key], is_excused: Callable[[Difference], bool], idle: Collection[int] = ()
) -> Compared:
    """`idle` are the trials in which the subject was not at work."""
    compared = Compared()
    for key in keys:
        compared.keys[key.facet] += key.weight
        compared.purposes += key.is_purpose
        if len(set(key.values) - {UNSEEN}) < 2:
            continue
        usual = Counter(each for each in key.values[: sides.controls] if each is not UNSEEN)
        if not usual:
            continue
        commonest, times = usual.most_common(1)[0]
        is_settled = 3 * times > 2 * usual.total()
        if len(usual) > 1:
            compared.varying.append(key)
            compared.unsettled += [] if is_settled else [key]
        own = {key.values[at] for at in sides.subjects} - {UNSEEN}
        # The subject may always do what a scripted app seldom does. More controls will tell which of the two is usual.
        is_early = not (is_settled or sides.comparison.candidate.site) and usual.total() < ENOUGH_CONTROLS
        if is_early and len(usual) == 2 and len(own) == 1 and own < usual.keys():
            [(commonest, times)], is_settled = (each for each in usual.items() if each[0] not in own), True
        trials = [at for at in sides.subjects if key.values[at] is not UNSEEN and (key.is_breakage or at not in idle)]
        sightings = {}
        for at in (at for at in trials if at not in key.allowed and key.values[at] != commonest):
            if is_settled or not (key.values[at] in usual or is_within(key.values[at], usual)):
                found = _placed(key.told(key.values.index(commonest), at), key, sides)
                if is_excused(found):
                    compared.excused.append(found)
                else:
                    sightings[at] = found
        if sightings:
            strays = usual.total() - times if is_settled else 0
            compared.findings.append(Finding(key, sightings, Count(len(sightings), len(trials), strays, usual.total())))
    last = len(sides.records[0].steps)
    # Within a step, how the page looks follows from what it holds.
    compared.findings.sort(
        key=lambda each: (last if each.key.step is None else each.key.step, each.key.facet == "look")
    )
    return compared


def _placed(found: Difference, key: Key, sides: Sides) -> Difference:
    steps, after = sides.records[0].steps, ""
    if key.step is not None and key.step < len(steps) - 1:
        after = f"step {key.step}, {steps[key.step].after}" if key.step else steps[0].after
    return found.model_copy(update={"place": key.place, "step": key.step, "after": after})
