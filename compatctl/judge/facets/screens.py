"""What the page shows on the way to its ending: what comes and goes, and on the virtual clock what comes late."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compatctl.judge.differences import difference
from compatctl.masking.varying import mask_origin
from compatctl.records.summary import Difference
from compatctl.records.trial import Screens, Slot, TrialRecord

NOTICED_MS = 100
"""What shows for less than this is not held against a subject: two visits differ that much by themselves."""
FREEZE_MS = 200
"""Where the web's usual measure of input, INP, stops calling a page good."""


class _Spell(NamedTuple):
    start: float
    end: float
    value: str | None


def screen_differences(
    control: TrialRecord, subject: TrialRecord, delay_ms: int, *, is_transparent: bool
) -> Iterator[Difference]:
    """Each part is followed by itself, since a small delay to one makes screens that the control never had."""
    ours, theirs = control.screens, subject.screens
    if ours is None or theirs is None or ours.slots == theirs.slots:
        return
    least_ms = NOTICED_MS + 2 * max(ours.resolution_ms, theirs.resolution_ms)
    usual, found = ({slot.path: _spells(slot, side) for slot in side.slots} for side in (ours, theirs))
    changing = {slot.kind for slot in ours.slots if len(usual[slot.path]) > 1}
    steps = [[event.at_ms for event in side.schedule if event.kind == "step"] for side in (control, subject)]
    for slot in {each.path: each for each in (*theirs.slots, *ours.slots)}.values():
        expected, shown = (side.get(slot.path, [_Spell(-math.inf, math.inf, None)]) for side in (usual, found))
        if expected[-1].value != shown[-1].value:
            continue  # The ending differs here, which the other facets tell.
        if slot.path == "position" and control.is_of_checked_app:
            continue  # A checked app's steps scroll, and the browser corrects a scroll in frames of real time.
        # A subject that may hold a request may thereby change what the changing parts show meanwhile.
        if is_transparent or slot.kind not in changing:
            yield from _passing(slot, expected, shown, least_ms, is_new=slot.path not in usual)
        if control.clock == "virtual":
            yield from _late(slot, expected, shown, steps, delay_ms + least_ms - NOTICED_MS, must_show=is_transparent)


def freezes(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    """Virtual time stands still while the page computes, so this goes by the CPU."""
    usual, found = control.input_cpu_ms, subject.input_cpu_ms
    if usual is not None and found is not None and found > 2 * usual + FREEZE_MS:
        yield difference("time", "input", f"at most {usual} ms of CPU", f"one input took {found} ms", change="freeze")


def _spells(slot: Slot, screens: Screens) -> list[_Spell]:
    values = [(screens.since_ms, None)] * (slot.values[0][0] > screens.since_ms) + list(slot.values)
    ends = [*(at for at, _ in values[1:]), math.inf]
    return [_Spell(at, end, value and mask_origin(value)) for (at, value), end in zip(values, ends, strict=True)]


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
