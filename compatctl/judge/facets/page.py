"""What belongs to the page as a whole: its address, title, focus and scroll, its dialogs and loads, its gestures."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from compatctl.judge.differences import difference
from compatctl.masking.varying import mask_origin
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

GESTURES = ("double-click", "right-click", "wheel", "keys", "shortcuts", "tab-order")


def page_differences(control: TrialRecord, subject: TrialRecord, *, with_gestures: bool) -> Iterator[Difference]:
    if control.page is None or subject.page is None:
        return
    for name in control.page | subject.page:
        usual, found = (mask_origin(side.get(name, "")) for side in (control.page, subject.page))
        if name == "back" and not usual.startswith("restored"):
            continue  # The app keeps itself out of the cache, and the browser's reasons for that vary.
        if usual != found and (with_gestures or name not in GESTURES):
            lines = zip_longest(usual.split("\n"), found.split("\n"), fillvalue="")
            shown = next(both for both in lines if both[0] != both[1]) if name in GESTURES else (usual, found)
            yield difference("page", name, *shown, change=_parts_changed(usual, found))


def _parts_changed(usual: str, found: str) -> list[list[str]]:
    """So that a known entry holds on every page."""
    before, after = (Counter(re.findall(r"\w+|\S", text)) for text in (usual, found))
    changed = [sorted((before - after).elements()), sorted((after - before).elements())]
    return changed if any(changed) else [[usual], [found]]
