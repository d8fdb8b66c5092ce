"""What the page held and how it looked after each step, and what the scenario reads at its end."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from compatctl.judge.differences import canonical, difference, lasting
from compatctl.judge.facets.tree import Child, Column, Node, columns_of, root_of
from compatctl.judge.keys import Key, Sides, Value
from compatctl.judge.oracle import other_ending
from compatctl.records.page import STEP_STYLE
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import clip_pair, without_own_ports

REST_MARGIN_MS = 50
Nodes = dict[int, Node]
Parts = dict[int, dict[str, str]]


def content_keys(sides: Sides) -> Iterator[Key]:
    first, whole = sides.records[0], sides.whole
    endings = {at: other_ending(sides.comparison, first, whole[at]) for at in sides.subjects if at in whole}
    # Another ending excuses what the scenario says of it, and nothing else on the page or the server.
    excused = {
        name
        for at, ending in endings.items()
        for name in (ending.screen if ending else ())
        if whole[at].screen.get(name) != first.screen.get(name)
    }
    documents, walk = sides.documents, _Walk(sides, excused)
    for step in range(len(first.steps)):
        if nodes := {at: node for at, own in enumerate(documents) if (node := _read_at(sides, at, own, step))}:
            yield from walk.document(nodes, step)
    last = next(filter(None, reversed(documents[0])), None)
    on_the_page = (
        {name for root in last.walk() if root.element.is_root for e in root.walk() for name in e.element.readings}
        if last
        else set()
    )
    for name in first.screen:
        allowed = [at for at, ending in endings.items() if ending and name in ending.screen]
        allowed = [*sides.subjects] if name in on_the_page - excused else allowed  # Its elements tell more.
        values = sides.values({at: each.screen.get(name) for at, each in whole.items()}, canonical)
        yield Key("dom", name, values, allowed=allowed, is_purpose=True)
    for name in dict.fromkeys(name for each in whole.values() for name in each.server):
        values = sides.values({at: each.server.get(name) for at, each in whole.items()}, canonical)
        allowed = [at for at, ending in endings.items() if ending and name in ending.server]
        yield Key("server", name, values, allowed=allowed, is_purpose=True, is_firm=True)
    if excused:
        yield from sides.beside_the_first(
            lambda one, other: _unlike_the_controls(one, other, excused), only_subjects=True
        )


def _read_at(sides: Sides, at: int, documents: list[Node | None], step: int) -> Node | None:
    return documents[step] if is_compared(sides, at, step) else None


def is_compared(sides: Sides, at: int, step: int) -> bool:
    """A scripted step counts where the control had come to rest for as long as the subject may be late."""
    record, first, comparison = sides.records[at], sides.records[0], sides.comparison
    if step >= len(first.steps) - 1:
        return at in sides.whole and len(record.steps) == len(first.steps)
    if step >= len(record.steps) - 1 or record.steps[step].document is None or first.steps[step].document is None:
        return False
    if comparison.candidate.site:
        return True
    may_mend = not sides.is_transparent and comparison.may_be_wrong
    has_rested = first.steps[step].quiet_ms >= comparison.delay_ms + REST_MARGIN_MS
    return has_rested and not (may_mend or record.is_partial)


@dataclass(frozen=True)
class _Place:
    step: int
    styles: Parts
    """The parent's whole style, by side."""
    locator: str = "page"
    path: tuple[Node, ...] = ()
    in_root: bool = False


class _Walk:
    """Goes down only where the sides differ, and past nothing that an earlier step has shown."""

    def __init__(self, sides: Sides, excused: Collection[str]) -> None:
        self._sides, self._excused = sides, excused
        self._walked: set[tuple[tuple[int, Node], ...]] = set()
        self._properties: Collection[str] | None = None
        self._with_look = sides.comparison.boot_check != "devtools"  # The subject was asked for an overlay.

    def document(self, nodes: Nodes, step: int) -> Iterator[Key]:
        is_full = all(self._sides.records[at].steps[step].is_fully_styled for at in nodes)
        self._properties = None if is_full else STEP_STYLE
        yield from self._element(nodes, _Place(step, {at: {} for at in nodes}))

    def _element(self, nodes: Nodes, outer: _Place) -> Iterator[Key]:
        first = next(iter(nodes.values()))
        if len(set(nodes.values())) == 1 or tuple(nodes.items()) in self._walked:
            yield Key("dom", "", (), weight=first.keys)
            return
        self._walked.add(tuple(nodes.items()))
        own_id = first.attributes.get("id", "")
        name = (
            first.test_id or (own_id if lasting(own_id) == own_id else "") or ("root" if first.element.is_root else "")
        )
        styles = {at: outer.styles[at] | node.element.style for at, node in nodes.items()}
        place = _Place(
            outer.step,
            styles,
            name or outer.locator,
            (*outer.path, first),
            outer.in_root or first.element.is_root,
        )
        if place.in_root:
            yield from self._parts(
                place, "dom", "", {at: _own_state(node) for at, node in nodes.items()}, _opening(first)
            )
        # What a hidden element holds is hidden with it, which says nothing more.
        nodes = {at: node for at, node in nodes.items() if node.element.visible == first.element.visible}
        if self._with_look:
            yield from self._look({at: node for at, node in nodes.items() if node.element.box}, place, outer)
        if not set(first.element.readings) & set(self._excused):
            children = {
                at: [each for each in node.children if not self._is_excused(each)] for at, node in nodes.items()
            }
            for column in columns_of(dict(children), self._sides.controls):
                yield from self._child(column, nodes, place)

    def _is_excused(self, child: Child) -> bool:
        return (
            bool(self._excused) and isinstance(child, Node) and bool(set(child.element.readings) & set(self._excused))
        )

    def _key(self, place: _Place, facet: str, part: str, by_side: dict[int, Value]) -> Key:
        values = self._sides.values(by_side, lambda value: value)
        named = next((each for each in reversed(place.path[2:]) if re.search("[#.]", each.selector)), None)
        where = " > ".join(each.selector for each in place.path[-3:])
        selector, size = (named.selector, named.keys) if named else ("", 0)
        return Key(facet, place.locator, values, part, where, place.step, selector=selector, selected_keys=size)

    def _parts(
        self, place: _Place, facet: str, part: str, parts: Parts, shown: Callable[[dict[str, str], set[str]], str]
    ) -> Iterator[Key]:
        """A key for each attribute or property. Its difference shows the others too, but for those that vary."""
        names = dict.fromkeys(name for own in parts.values() for name in own)
        controls = [own for at, own in parts.items() if at < self._sides.controls]
        varying = {name for name in names if len({own.get(name) for own in controls}) > 1}
        for name in names:

            def tell(one: int, other: int, name: str = name) -> Difference:
                kept = [{k: v for k, v in parts[at].items() if k == name or k not in varying} for at in (one, other)]
                changed = {key for key, _ in kept[0].items() ^ kept[1].items()}
                return difference(facet, place.locator, shown(kept[0], changed), shown(kept[1], changed), part)

            key = self._key(place, facet, part, {at: own.get(name) for at, own in parts.items()})
            yield replace(key, tell=tell)

    def _look(self, nodes: Nodes, place: _Place, outer: _Place) -> Iterator[Key]:
        def column(styles: Parts, name: str) -> list[str]:
            return [without_own_ports(styles[at].get(name, "")) for at in nodes]

        if not nodes:
            return
        first = place.styles[next(iter(nodes))]
        unequal = {name for at in nodes for name, _ in first.items() ^ place.styles[at].items()}
        own = [  # An inherited change is told once, at the element that has it from no other.
            name
            for name in sorted(unequal)
            if (self._properties is None or name in self._properties)
            and column(place.styles, name) != column(outer.styles, name)
        ]
        styles = {at: {name: without_own_ports(place.styles[at].get(name, "")) for name in own} for at in nodes}
        yield from self._parts(place, "look", "style", styles, _declarations)
        if not self._excused:  # Other content moves its neighbours.
            boxes = {at: node.element.box or (0, 0, 0, 0) for at, node in nodes.items()}
            key = self._key(place, "look", "box", {at: "{2} {3} {0} {1}".format(*box) for at, box in boxes.items()})
            yield replace(key, tell=lambda one, other: _moved(place.locator, boxes[one], boxes[other]))
        reach = {at: _REACH[node.element.reachable] for at, node in nodes.items() if node.element.reachable is not None}
        key = self._key(place, "look", "reach", dict(reach))
        yield replace(key, allowed=[at for at in reach if nodes[at].element.reachable], weight=0)
        if self._properties is None or not any(
            self._sides.records[at].steps[place.step].is_fully_styled for at in nodes
        ):
            yield self._key(place, "look", "drawing", {at: node.element.drawing for at, node in nodes.items()})

    def _child(self, column: Column, parents: Nodes, place: _Place) -> Iterator[Key]:
        facet, part = ("dom", "") if place.in_root else ("look", "text")

        def contents(one: int, other: int) -> tuple[str, str]:
            return clip_pair(parents[one].text(), parents[other].text())

        nodes = {at: child for at, child in column.items() if isinstance(child, Node)}
        if not nodes:
            texts = {at: column.get(at) for at in parents}
            key = self._key(place, facet, part, dict(texts))
            yield replace(
                key, tell=lambda a, b: difference(facet, place.locator, *contents(a, b), part, [texts[a], texts[b]])
            )
            return
        first, is_added = next(iter(nodes.values())), min(nodes) >= self._sides.controls
        if len(nodes) < len(parents):
            inner = replace(place, path=(*place.path, first))
            key = replace(self._key(inner, facet, "", {at: at in nodes for at in parents}), weight=first.keys)
            is_beside_the_app = not (place.in_root or first.element.is_root) or (
                is_added and place.path[-1].element.tag == "body"
            )
            if not is_beside_the_app:
                locator = first.test_id if first.test_id and (first.element.readings or not is_added) else place.locator

                def tell(one: int, other: int) -> Difference:
                    was, now = (
                        sum(isinstance(e, Node) and e.outline == first.outline for e in parents[at].children)
                        for at in (one, other)
                    )
                    change = [*(_markup(nodes[at]) if at in nodes else None for at in (one, other)), now - was]
                    return difference("dom", locator, *contents(one, other), change=change)

                yield replace(key, locator=locator, tell=tell)
            elif self._with_look and any(node.paints for node in nodes.values()):
                yield replace(
                    key, facet="look", tell=lambda one, other: _beside(nodes.get(one), nodes.get(other), place.locator)
                )
        if not is_added:
            yield from self._element(nodes, place)


_REACH = {True: "can be clicked", False: "is covered or takes no clicks"}
_STATES = {"(visible)": "not visible", "(value)": "value {!r}", "(checked)": "{}"}


def _own_state(node: Node) -> dict[str, str]:
    element = node.element
    states = {
        "(visible)": None if element.visible else "no",
        "(value)": element.value and without_own_ports(element.value),
        "(checked)": None if element.checked is None else "checked" if element.checked else "not checked",
    }
    return node.attributes | {name: value for name, value in states.items() if value is not None}


def _opening(node: Node) -> Callable[[dict[str, str], set[str]], str]:
    def shown(state: dict[str, str], _changed: set[str]) -> str:
        attributes = "".join(f' {name}="{value}"' for name, value in state.items() if name not in _STATES)
        live = [form.format(state[name]) for name, form in _STATES.items() if name in state]
        return f"<{node.element.tag}{attributes}>" + (f" ({', '.join(live)})" if live else "")

    return shown


def _declarations(style: dict[str, str], changed: set[str]) -> str:
    return "; ".join(f"{name}: {style[name]}" for name in sorted(changed, key=lambda name: (len(name), name)))


def _moved(locator: str, usual: tuple[int, ...], found: tuple[int, ...]) -> Difference:
    before, after = ("{2}x{3} at {0},{1}".format(*each) for each in (usual, found))
    return difference("look", locator, before, after, "box", [b - a for a, b in zip(usual, found, strict=True)])


def _markup(node: Node) -> str:
    inner = "".join(each if isinstance(each, str) else _markup(each) for each in node.children)
    return f"{_opening(node)(_own_state(node), set())}{inner}</>"


def _beside(usual: Node | None, found: Node | None, locator: str) -> Difference:
    """Its fingerprint leaves out where it stands, so that a known entry holds on every page."""
    node = found or usual
    assert node
    painted = next((each for each in node.walk() if each.element.paints), node)
    width, height = (painted.element.box or (0, 0, 0, 0))[2:]
    shown = f"{painted.selector}, {width}x{height}" + (f': "{node.text()}"' if node.text() else "")
    if usual:
        return difference("look", locator, shown, "absent", "shown", _markup(usual))
    return difference(
        "look",
        "added",
        "nothing",
        shown,
        change=[[e.selector, e.text(), (e.element.box or ())[2:]] for e in node.walk()],
    )


def _unlike_the_controls(
    control: TrialRecord, subject: TrialRecord, excused: Collection[str]
) -> Iterator[tuple[str, Difference]]:
    """The elements of an excused reading may differ in number and text, but must be of a kind that the control has."""
    ours, theirs = root_of(control), root_of(subject)
    for reading in excused:
        if not (ours and theirs and (models := list(_placed(ours, reading)))):
            continue
        kinds, first = {(place, _shape(model)) for place, model in models}, models[0][1]
        # One model does not show which of its attributes go with its text.
        shared = set.intersection(*(_attributes(model) for _, model in models)) if len(models) > 1 else set()
        for place, node in _placed(theirs, reading):
            if (place, _shape(node)) not in kinds or not shared <= _attributes(node):
                yield reading, difference("dom", first.test_id or reading, _markup(first), _markup(node))


def _placed(node: Node, reading: str, place: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], Node]]:
    """The reading's elements, each with the elements that hold it."""
    if reading in node.element.readings:
        yield place, node
    for child in node.children:
        if isinstance(child, Node):
            yield from _placed(child, reading, (*place, node.element.tag, node.test_id))


def _attributes(node: Node) -> set[tuple[int, str, str]]:
    return {(index, *attribute) for index, inner in enumerate(node.walk()) for attribute in inner.attributes.items()}


def _shape(node: Node) -> tuple[object, ...]:
    inner = tuple(_shape(child) for child in node.children if isinstance(child, Node))
    return node.element.tag, tuple(node.attributes), node.element.visible, inner
