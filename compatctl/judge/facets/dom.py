"""Where two pages differ."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from compatctl.judge import normalise
from compatctl.judge.differences import difference
from compatctl.judge.normalise import Node
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import clip_pair, first_unequal, hash_value

_ROOT = "root"
_MOST_ALIGNED = 100

Children = tuple[Node | str, ...]


def content_differences(control: TrialRecord, subject: TrialRecord, excused: Collection[str]) -> Iterator[Difference]:
    found: list[Difference] = []
    explained: set[str] = set()
    if control.dom != subject.dom:
        ours, theirs = (normalise.dom(record.dom) if record.dom else None for record in (control, subject))
        if found := list(dom_differences(ours, theirs, excused)):
            explained = readings_in(ours) | readings_in(theirs)
    yield from found
    for name, texts in control.screen.items():
        # A reading may lie outside the root.
        shown, seen = normalise.canonical(texts), normalise.canonical(subject.screen.get(name))
        if name not in excused and name not in explained and shown != seen:
            yield difference("dom", name, shown, seen)


def dom_differences(control: Node | None, subject: Node | None, excused: Collection[str] = ()) -> Iterator[Difference]:
    """The elements of an `excused` reading may differ in number and text, but must be of a kind the control has."""
    if control is None or subject is None:
        if control != subject:
            yield difference("dom", _ROOT, _describe(control), _describe(subject))
        return
    # What only the subject's page has could be named by the subject, unless the scenario reads it.
    test_ids = {_test_id(node) for node in (*_walk(control), *(node for node in _walk(subject) if node.readings))}
    if excused:
        yield from _unlike_the_controls(control, subject, excused)
        control, subject = _without(control, excused), _without(subject, excused)
    yield from _compare(control, subject, _ROOT, test_ids)


def readings_in(root: Node | None) -> set[str]:
    return {reading for node in _walk(root) for reading in node.readings} if root else set()


def _compare(control: Node, subject: Node, inherited: str, test_ids: Collection[str | None]) -> Iterator[Difference]:
    if control == subject:
        return
    locator = _test_id(control) or dict(control.attributes).get("id") or inherited
    if _opening(control) != _opening(subject) or control.attributes != subject.attributes:
        yield difference("dom", locator, _opening(control), _opening(subject))
        if control.visible != subject.visible:
            return  # All that it holds is hidden with it.
    ours, theirs = control.children, subject.children
    contents = cache(lambda: clip_pair(_content(control), _content(subject)))
    for is_aligned, left, right in _stretches(ours, theirs):
        if not is_aligned:
            owners = (_test_id(child) if isinstance(child, Node) else None for child in (*left, *right))
            change = hash_value(repr([left, right]))
            for name in dict.fromkeys(own if own and own in test_ids else locator for own in owners):
                yield difference("dom", name, *contents(), change=change)
            continue
        for first, second in zip(left, right, strict=True):
            if isinstance(first, Node) and isinstance(second, Node):
                yield from _compare(first, second, locator, test_ids)
            elif first != second:
                yield difference("dom", locator, *contents(), change=[first, second])


def _stretches(ours: Children, theirs: Children) -> Iterator[tuple[bool, Children, Children]]:
    """In linear time: the start and the end that they share, and between them an alignment only if that is short."""
    left, right = list(map(_identity, ours)), list(map(_identity, theirs))
    start = len(left) if left == right else first_unequal(left, right) or 0
    tail = first_unequal(left[start:][::-1], right[start:][::-1]) or 0
    yield True, ours[:start], theirs[:start]
    middle, other_middle = slice(start, len(left) - tail), slice(start, len(right) - tail)
    if max(len(left[middle]), len(right[other_middle])) > _MOST_ALIGNED:
        yield False, ours[middle], theirs[other_middle]
    else:
        for change, *at in SequenceMatcher(None, left[middle], right[other_middle], autojunk=False).get_opcodes():
            yield change == "equal", ours[middle][at[0] : at[1]], theirs[other_middle][at[2] : at[3]]
    yield True, ours[middle.stop :], theirs[other_middle.stop :]


def _unlike_the_controls(control: Node, subject: Node, excused: Collection[str]) -> Iterator[Difference]:
    for reading in excused:
        models = list(_placed(control, reading))
        if not models:
            continue
        kinds, first = {(place, _shape(model)) for place, model in models}, models[0][1]
        # One model does not show which of its attributes go with its text.
        shared = set.intersection(*(_attributes(model) for _, model in models)) if len(models) > 1 else set()
        for place, node in _placed(subject, reading):
            if (place, _shape(node)) not in kinds or not shared <= _attributes(node):
                yield difference("dom", _test_id(first) or reading, _describe(first), _describe(node))


def _placed(node: Node, reading: str, place: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], Node]]:
    """The reading's elements, each with the elements that hold it."""
    if reading in node.readings:
        yield place, node
    for child in node.children:
        if isinstance(child, Node):
            yield from _placed(child, reading, (*place, _identity(node)))


def _attributes(node: Node) -> set[tuple[int, str, str]]:
    return {(index, *attribute) for index, inner in enumerate(_walk(node)) for attribute in inner.attributes}


def _shape(node: Node) -> tuple[object, ...]:
    inner = tuple(_shape(child) for child in node.children if isinstance(child, Node))
    return node.tag, tuple(name for name, _ in node.attributes), node.visible, inner


def _without(node: Node, excused: Collection[str]) -> Node:
    """Also without the blank text between elements, of which there is more in a longer list."""
    children = tuple(
        child if isinstance(child, str) else _without(child, excused)
        for child in node.children
        if (child.strip() if isinstance(child, str) else not set(child.readings) & set(excused))
    )
    return replace(node, children=() if set(node.readings) & set(excused) else children)


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        if isinstance(child, Node):
            yield from _walk(child)


def _identity(child: Node | str) -> tuple[str, str | None]:
    return ("", None) if isinstance(child, str) else (child.tag, _test_id(child))


def _test_id(node: Node) -> str | None:
    return dict(node.attributes).get("data-testid")


def _opening(node: Node) -> str:
    attributes = "".join(f' {name}="{value}"' for name, value in node.attributes)
    live = [
        *([] if node.visible else ["not visible"]),
        *([] if node.value is None else [f"value {node.value!r}"]),
        *([] if node.checked is None else ["checked" if node.checked else "not checked"]),
    ]
    return f"<{node.tag}{attributes}>" + (f" ({', '.join(live)})" if live else "")


def _content(node: Node) -> str:
    parts = (
        child.strip() if isinstance(child, str) else _content(child) or f"<{child.tag}>" for child in node.children
    )
    return " | ".join(filter(None, parts))


def _describe(node: Node | None) -> str:
    return "absent" if node is None else f"{_opening(node)} {_content(node)}"
