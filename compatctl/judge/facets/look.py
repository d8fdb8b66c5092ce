"""How the page looks at the end: each element's style, box and reach, what was added, and a first visit's pixels."""

from collections.abc import Collection, Iterator, Sequence

from compatctl.judge.differences import difference
from compatctl.masking.varying import mask_origin
from compatctl.records.summary import Difference
from compatctl.records.trial import Rendered, TrialRecord

Changes = dict[str, tuple[str | None, str | None]]


def look_differences(
    control: TrialRecord, subject: TrialRecord, *, content_differs: bool, skips_readings: bool
) -> Iterator[Difference]:
    """Other content moves its neighbours, so boxes are compared only beside the same content."""
    ours, theirs = control.rendered, subject.rendered
    if ours is None or theirs is None or ours == theirs:
        return
    counterparts = {each.path: each for each in theirs}
    styles: dict[int | None, tuple[dict[str, str], dict[str, str], Changes]] = {None: ({}, {}, {})}
    for index, usual in enumerate(ours):
        if (found := counterparts.get(usual.path)) is None:
            continue
        before, after, inherited = styles[usual.parent]
        before, after = before | usual.style, after | found.style
        changes = _style_changes(before, after)
        styles[index] = before, after, changes
        if not (skips_readings and usual.is_reading):
            own = {name: change for name, change in changes.items() if inherited.get(name) != change}
            yield from _element_differences(usual, found, own, with_box=not content_differs)
    for gone in _painted_branches(ours, counterparts):
        yield difference("look", gone[0].locator, _described(gone), "absent", key="shown", change=gone[0].path)
    for added in _painted_branches(theirs, {each.path for each in ours}):
        # Where it stands depends on the page around it, and a known entry should hold on every page.
        whole = [
            (each.path.removeprefix(added[0].path), each.text, each.style, each.box[2:], each.drawing) for each in added
        ]
        yield difference("look", "added", "nothing", _described(added), change=whole)


def pixel_differences(controls: Sequence[TrialRecord], subject: TrialRecord) -> Iterator[Difference]:
    """For what no element tells of, such as a canvas. A page that the controls draw differently is left out."""
    usual = {control.screenshot for control in controls}
    if subject.is_first_visit and subject.screenshot and len(usual) == 1 and not usual & {None, subject.screenshot}:
        yield difference("look", "pixels", "one picture", "another picture", change=subject.screenshot)


def _style_changes(before: dict[str, str], after: dict[str, str]) -> Changes:
    unequal = sorted({name for name, _ in before.items() ^ after.items()}, key=lambda name: (len(name), name))
    changes = {name: (before.get(name), after.get(name)) for name in unequal}
    return {name: both for name, both in changes.items() if mask_origin(both[0] or "") != mask_origin(both[1] or "")}


def _element_differences(usual: Rendered, found: Rendered, style: Changes, *, with_box: bool) -> Iterator[Difference]:
    if style:
        before, after = (
            "; ".join(f"{name}: {both[side] or 'initial'}" for name, both in style.items()) for side in (0, 1)
        )
        yield difference("look", usual.locator, mask_origin(before), mask_origin(after), key="style")
    if with_box and usual.box != found.box:
        before, after = ("{2}x{3} at {0},{1}".format(*each.box) for each in (usual, found))
        yield difference(
            "look", usual.locator, before, after, "box", [b - a for a, b in zip(usual.box, found.box, strict=True)]
        )
    if usual.reachable and found.reachable is False:
        yield difference("look", usual.locator, "can be clicked", "is covered or takes no clicks", key="reach")
    for key in ("text", "drawing"):
        if (before := mask_origin(getattr(usual, key))) != (after := mask_origin(getattr(found, key))):
            yield difference("look", usual.locator, before, after, key=key)


def _painted_branches(elements: Sequence[Rendered], shared: Collection[str]) -> Iterator[list[Rendered]]:
    """Each branch outside the root that the other side lacks, if any of it is painted. `dom` covers the root."""
    branches: dict[int | None, list[Rendered]] = {}
    tops = []
    for index, each in enumerate(elements):
        if each.path not in shared and not each.in_root:
            if each.parent not in branches:
                tops.append(index)
            branches[index] = branches.get(each.parent, [])
            branches[index].append(each)
    return (branches[top] for top in tops if any(each.paints for each in branches[top]))


def _described(branch: Sequence[Rendered]) -> str:
    painted = next(each for each in branch if each.paints)
    text = " ".join(each.text for each in branch if each.text)
    return f"{painted.path.rpartition('/')[2].rstrip('.')}, {painted.box[2]}x{painted.box[3]}" + f': "{text}"' * bool(
        text
    )
