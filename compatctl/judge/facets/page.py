"""What belongs to the page as a whole: its address, title, focus and scroll, its dialogs and loads, its gestures."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from compatctl.judge.differences import difference
from compatctl.judge.facets.content import is_compared
from compatctl.judge.keys import Key, Sides, Value
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import without_own_ports

GESTURES = ("double-click", "right-click", "wheel", "keys", "shortcuts", "tab-order")


def page_keys(sides: Sides) -> Iterator[Key]:
    last, has_overlay = len(sides.records[0].steps) - 1, sides.comparison.boot_check == "devtools"
    for step in range(last + 1):
        pages = {
            at: {
                name: without_own_ports(value)
                for name, value in ((step == last and each.page) or each.steps[step].page).items()
            }
            for at, each in enumerate(sides.records)
            if is_compared(sides, at, step)
        }
        for name, values in sides.table(pages):
            # Where the app keeps itself out of the back-forward cache, the browser's reasons for that vary.
            if not (name in GESTURES and has_overlay) and (name != "back" or str(values[0]).startswith("restored")):
                values = [each or "" for each in values]
                yield Key("page", name, values, place=name, step=step, tell=partial(_told, name, values))
    if not has_overlay:
        yield from sides.beside_the_first(_other_pixels)


def _told(name: str, values: Sequence[Value], one: int, other: int) -> Difference:
    usual, found = str(values[one]), str(values[other])
    lines = zip_longest(usual.split("\n"), found.split("\n"), fillvalue="")
    shown = next(both for both in lines if both[0] != both[1]) if name in GESTURES else (usual, found)
    return difference("page", name, *shown, change=_parts_changed(usual, found))


def _parts_changed(usual: str, found: str) -> list[list[str]]:
    """So that a known entry holds on every page."""
    before, after = (Counter(re.findall(r"masked-[\w-]+|\w+|\S", text)) for text in (usual, found))
    changed = [sorted((before - after).elements()), sorted((after - before).elements())]
    return changed if any(changed) else [[usual], [found]]


def _other_pixels(control: TrialRecord, other: TrialRecord) -> Iterator[tuple[str, Difference]]:
    """For what no element tells of. Elements that differ say more, so pixels count where all look alike."""
    if (
        not (control.is_first_visit and control.screenshot and other.screenshot)
        or control.screenshot == other.screenshot
    ):
        return
    if _drawn(control) == _drawn(other):
        yield (
            "the first visit's pixels",
            difference("look", "pixels", "one picture", "another picture", change=other.screenshot),
        )


def _drawn(record: TrialRecord) -> set[object]:
    seen = (each for each in record.elements if each.box and all(each.box[2:]) and each.visible)
    return {
        (e.tag, e.box, e.value, str(e.style), *(text for text in e.children if isinstance(text, str))) for e in seen
    }
