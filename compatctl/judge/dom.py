"""Where two pages differ."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from compatctl.judge.differences import difference
from compatctl.judge.normalise import Node
from compatctl.records.summary import Difference

_ROOT = "root"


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
    ours, theirs, contents = control.children, subject.children, (_content(control), _content(subject))
    matcher = SequenceMatcher(None, list(map(_identity, ours)), list(map(_identity, theirs)), autojunk=False)
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        if change != "equal":
            replaced = repr([ours[start:end], theirs[other_start:other_end]])
            for child in (*ours[start:end], *theirs[other_start:other_end]):
                own = _test_id(child) if isinstance(child, Node) and _test_id(child) in test_ids else None
                yield difference("dom", own or locator, *contents, change=replaced)
            continue
        for first, second in zip(ours[start:end], theirs[other_start:other_end], strict=True):
            if isinstance(first, Node) and isinstance(second, Node):
                yield from _compare(first, second, locator, test_ids)
            elif first != second:
                yield difference("dom", locator, *contents, change=[first, second])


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
