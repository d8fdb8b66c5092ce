"""A control's and a subject's record side by side: the DOM's difference and screenshots. All bounded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice

from compatctl.judge.facets.tree import Node, root_of
from compatctl.records.trial import TrialRecord
from compatctl.report.timeline import Timeline, timeline
from compatctl.values import clip, clip_pair, first_unequal

DOM_WINDOW, DOM_LINES, DOM_CONTEXT = 400, 60, 3
LONGEST_LINE = 160
_PNG_IN_BASE64 = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]*={0,2}")


@dataclass(frozen=True)
class SideBySide:
    endings: list[str]
    timeline: Timeline
    dom: list[tuple[str, str]] | None
    screenshots: list[str | None]
    screenshots_left_out: bool

    @property
    def picture_bytes(self) -> int:
        return sum(len(picture or "") for picture in self.screenshots)


def side_by_side(
    control: TrialRecord | None, subject: TrialRecord | None, screenshot_room: int, *, by_step: bool = False
) -> SideBySide | None:
    if control is None and subject is None:
        return None
    pictures = [screenshot(control), screenshot(subject)]
    too_large = sum(len(picture or "") for picture in pictures) > screenshot_room
    return SideBySide(
        endings=[
            clip(f"{record.ending}: {record.detail}" if record.detail else record.ending) if record else "no record"
            for record in (control, subject)
        ],
        timeline=timeline(control, subject, by_step=by_step),
        dom=dom_difference(control, subject) if control and subject else None,
        screenshots=[None, None] if too_large else pictures,
        screenshots_left_out=too_large,
    )


def _dom_lines(node: Node | str, depth: int = 0) -> Iterator[str]:
    indent = "  " * min(depth, 12)
    if isinstance(node, str):
        yield indent + node
        return
    parts = [node.element.tag, *(f'{name}="{value}"' for name, value in sorted(node.attributes.items()))]
    parts += [f'.value="{node.element.value}"'] if node.element.value is not None else []
    parts += [f".checked={str(node.element.checked).lower()}"] if node.element.checked is not None else []
    parts += [] if node.element.visible else ["(not visible)"]
    yield f"{indent}<{' '.join(parts)}>"
    for child in node.children:
        yield from _dom_lines(child, depth + 1)


def dom_difference(control: TrialRecord, subject: TrialRecord) -> list[tuple[str, str]] | None:
    """Lines with their sign: `-` only in the control, `+` only with the subject. None if a DOM was not read."""
    ours, theirs = root_of(control), root_of(subject)
    if ours is None or theirs is None:
        return None
    left, right = [*_dom_lines(ours)], [*_dom_lines(theirs)]
    parting = first_unequal(left, right)
    if parting is None:
        return []
    window = slice(max(0, parting - DOM_CONTEXT), parting + DOM_WINDOW)
    if parting < min(len(left), len(right)):
        left[parting], right[parting] = clip_pair(left[parting], right[parting], LONGEST_LINE)
    lines = list(islice(unified_diff(left[window], right[window], n=DOM_CONTEXT, lineterm=""), 3, None))
    gap = (" ", "...")
    signed = [gap if line[0] == "@" else (line[0], clip(line[1:], LONGEST_LINE)) for line in lines[:DOM_LINES]]
    return [*signed, gap] if len(lines) > DOM_LINES else signed


def screenshot(record: TrialRecord | None) -> str | None:
    picture = record.screenshot if record else None
    return picture if picture and _PNG_IN_BASE64.fullmatch(picture) else None
