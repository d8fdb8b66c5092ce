"""Where two pages differ."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from compatctl.judge.normalise import Node
from compatctl.judge.shown import difference
from compatctl.records.summary import Difference

_ROOT = "root"


def dom_differences(control: Node | None, subject: Node | None, excused: Collection[str] = ()) -> Iterator[Difference]:
    """The elements of an `excused` reading may differ in number and text, but must be of a kind the control has."""
    if control is None or subject is None:
        if control != subject:
            yield difference("dom", _ROOT, _describe(control), _describe(subject))
        return
    if excused:
        yield from _unlike_the_controls(control, subject, excused)
        control, subject = _without(control, excused), _without(subject, excused)
    yield from _compare(control, subject, _ROOT)


def _compare(control: Node, subject: Node, inherited: str) -> Iterator[Difference]:
    if control == subject:
        return
    locator = _test_id(control) or dict(control.attributes).get("id") or inherited
    if _opening(control) != _opening(subject) or control.attributes != subject.attributes:
        yield difference("dom", locator, _opening(control), _opening(subject))
        if control.visible != subject.visible:
            return  # All that it holds is hidden with it.
    ours, theirs = control.children, subject.children
    matcher = SequenceMatcher(None, list(map(_identity, ours)), list(map(_identity, theirs)), autojunk=False)
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        if change != "equal":
            for child in (*ours[start:end], *theirs[other_start:other_end]):
                # The id of an element that the subject added could be anything, so only a test id names it.
                own = _test_id(child) if isinstance(child, Node) else None
                yield difference("dom", own or locator, _content(control), _content(subject))
            continue
        for first, second in zip(ours[start:end], theirs[other_start:other_end], strict=True):
            if isinstance(first, Node) and isinstance(second, Node):
                yield from _compare(first, second, locator)
            elif first != second:
                yield difference("dom", locator, _content(control), _content(subject))


def _unlike_the_controls(control: Node, subject: Node, excused: Collection[str]) -> Iterator[Difference]:
    for reading in excused:
        models = [node for node in _walk(control) if reading in node.readings]
        if not models:
            continue
        shapes = set(map(_shape, models))
        shared = set.intersection(*(set(model.attributes) for model in models)) if len(models) > 1 else set()
        for node in _walk(subject):
            if reading in node.readings and (_shape(node) not in shapes or not shared <= set(node.attributes)):
                yield difference("dom", _test_id(models[0]) or reading, _describe(models[0]), _describe(node))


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
