"""What the page shows on the way to its ending: what comes and goes, and on the virtual clock what comes late."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from compatctl.judge.differences import difference
from compatctl.judge.keys import Key, Sides
from compatctl.records.summary import Difference
from compatctl.records.trial import Screens, Slot, TrialRecord
from compatctl.values import without_own_ports

NOTICED_MS = 100
"""What shows for less than this is not held against a subject: two visits differ that much by themselves."""
NOTICED_IN_A_REAL_APP_MS = 500
"""On the real clock, where a busy machine stretches each of its transitions."""
FREEZE_MS = 200
"""Where the web's usual measure of input, INP, stops calling a page good."""


class _Spell(NamedTuple):
    start: float
    end: float
    value: str | None


def time_keys(sides: Sides) -> Iterator[Key]:
    comparison = sides.comparison
    yield from sides.beside_the_first(_freezes)
    if comparison.boot_check != "devtools" and comparison.candidate.but(clock=sides.records[0].clock).has_timed_screens:
        yield from sides.beside_the_first(partial(_screens, sides))


def _screens(sides: Sides, control: TrialRecord, other: TrialRecord) -> Iterator[tuple[str, Difference]]:
    """Each part is followed by itself, since a small delay to one makes screens that the control never had."""
    comparison, ours, theirs = sides.comparison, control.screens, other.screens
    if ours is None or theirs is None or ours.slots == theirs.slots:
        return
    noticed_ms = NOTICED_IN_A_REAL_APP_MS if comparison.candidate.site and control.clock == "real" else NOTICED_MS
    least_ms = noticed_ms + 2 * max(ours.resolution_ms, theirs.resolution_ms)
    usual, found = ({slot.path: _spells(slot, side) for slot in side.slots} for side in (ours, theirs))
    changing = {slot.kind for slot in ours.slots}
    steps = [[event.at_ms for event in side.schedule if event.kind == "step"] for side in (control, other)]
    ends_alike = cache(partial(_ends_alike, sides, control, other))
    for slot in {each.path: each for each in (*theirs.slots, *ours.slots)}.values():
        unchanged = [_Spell(-math.inf, math.inf, slot.values[-1][1] and without_own_ports(slot.values[-1][1]))]
        expected, shown = (side.get(slot.path, unchanged) for side in (usual, found))
        is_only_ones = slot.path not in usual.keys() & found.keys()
        own = usual.get(slot.path) or found[slot.path]
        if expected[-1].value != shown[-1].value or (is_only_ones and len(own) == 2 and not ends_alike()):
            continue  # The ending differs here, which the other facets tell.
        if slot.path == "position" and comparison.candidate.site:
            continue  # A real app's steps scroll, and the browser corrects a scroll in frames of real time.
        differences: list[Difference] = []
        # A subject that may hold a request may thereby change what the changing parts show meanwhile.
        if sides.is_transparent or slot.kind not in changing:
            differences += _passing(
                slot, expected, shown, least_ms, is_new=expected == [_Spell(-math.inf, math.inf, None)]
            )
        if control.clock == "virtual":
            delay_ms = comparison.delay_ms + least_ms - NOTICED_MS
            differences += _late(slot, expected, shown, steps, delay_ms, must_show=sides.is_transparent)
        yield from ((" > ".join(slot.path.split("/")[-3:]).lstrip(" >"), each) for each in differences)


def _ends_alike(sides: Sides, control: TrialRecord, other: TrialRecord) -> bool:
    last = {id(record): own[-1:] for record, own in zip(sides.records, sides.documents, strict=True)}
    ours, theirs = (without_own_ports(str(each.page)) for each in (control, other))
    return ours == theirs and last[id(control)] == last[id(other)]


def _freezes(control: TrialRecord, other: TrialRecord) -> Iterator[tuple[str, Difference]]:
    """Virtual time stands still while the page computes, so this goes by the CPU."""
    for number, (usual, found) in enumerate(zip(control.steps, other.steps, strict=False)):
        if usual.cpu_ms is not None and (found.cpu_ms or 0) > 2 * usual.cpu_ms + FREEZE_MS + usual.cpu_allowance_ms:
            shown = f"{usual.cpu_ms} ms of CPU", f"{found.cpu_ms} ms of CPU"
            yield f"step {number}, {usual.after}", difference("time", "input", *shown, change="freeze")


def _spells(slot: Slot, screens: Screens) -> list[_Spell]:
    values = [(screens.since_ms, None)] * (slot.values[0][0] > screens.since_ms) + list(slot.values)
    ends = [*(at for at, _ in values[1:]), math.inf]
    return [_Spell(at, end, value and without_own_ports(value)) for (at, value), end in zip(values, ends, strict=True)]


def _passing(
    slot: Slot, expected: list[_Spell], shown: list[_Spell], least_ms: int, *, is_new: bool
) -> Iterator[Difference]:
    usual, lasted = {spell.value for spell in expected}, Counter[str | None]()
    for spell in shown:
        if spell.value not in usual:
            lasted[spell.value] += int(spell.end - spell.start)
    if sum(lasted.values()) >= least_ms:
        value = lasted.most_common(1)[0][0] or "nothing"
        # The name of what only the subject's page has could be the subject's.
        locator = slot.locator if not is_new else "root" if slot.facet == "dom" else "added"
        meanwhile = f"for {sum(lasted.values())} ms: {value}"
        yield difference(
            slot.facet, locator, expected[-1].value or "nothing", meanwhile, change=sorted(map(str, lasted))
        )


def _late(
    slot: Slot, expected: list[_Spell], shown: list[_Spell], steps: list[list[float]], delay_ms: int, *, must_show: bool
) -> Iterator[Difference]:
    by_value: dict[str | None, list[_Spell]] = defaultdict(list)
    for spell in shown:
        by_value[spell.value].append(spell)
    times = Counter(spell.value for spell in expected)
    for spell in expected:
        start = max(0, spell.start)
        # From the step before, since a step waits for its element and would pass each small delay on.
        step = min(bisect_right(steps[0], start), len(steps[1])) - 1
        due = start + (steps[1][step] - steps[0][step] if step >= 0 else 0)
        own = by_value[spell.value]
        at = bisect_left(own, due - delay_ms, key=lambda each: each.end)
        if spell.end <= start or (at < len(own) and own[at].start <= due + delay_ms):
            continue
        what = spell.value or "nothing"
        # A short spell may have been skipped, and its next showing be another one.
        if at < len(own) and (spell.end - start > delay_ms or len(own) == times[spell.value]):
            yield difference(
                "time", slot.locator, f"{what} at {due:g} ms", f"{own[at].start - due:g} ms later", change=what
            )
            return
        if must_show and spell.end - start > delay_ms + NOTICED_MS:
            yield difference(slot.facet, slot.locator, f"from {start:g} ms: {what}", "it never showed", change=what)
            return
