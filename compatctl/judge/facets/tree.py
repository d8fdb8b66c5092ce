"""The elements of several trials as trees that share what is equal, and the pairing of their children."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from operator import attrgetter

from compatctl.records.page import Element
from compatctl.records.trial import TrialRecord
from compatctl.values import first_unequal, without_own_ports

HYDRATION_ATTRIBUTE = re.compile(
    r"ngh|ng-version|ng-server-context|_nghost-.*|_ngcontent-.*|jsaction"
    r"|data-reactroot|data-v-app|data-v-[0-9a-f]{8}|data-hk|data-svelte-h"
)
_RENDER_COUNT = re.compile(r":r[0-9a-v]{1,4}:|«r[0-9a-v]{1,4}»|_r_[0-9a-v]{1,4}_")
"""React's useId also counts renders that are thrown away, so two controls agree on it only by luck."""
_plain_fields = attrgetter(*(name for name in Element.model_fields if name not in ("attributes", "style", "children")))
_MOST_ALIGNED = 300


@dataclass(frozen=True, eq=False)
class Node:
    """Two that are equal are the same object."""

    element: Element
    attributes: dict[str, str]
    children: tuple["Node | str", ...]
    outline: int
    """The same for two with the same elements, texts and pictures."""
    keys: int
    paints: bool
    """These two take in all that it holds."""

    @property
    def test_id(self) -> str | None:
        return self.attributes.get("data-testid")

    @cached_property
    def selector(self) -> str:
        own, classes = self.attributes.get("id", ""), self.attributes.get("class", "").split()
        if re.fullmatch(r"[A-Za-z][A-Za-z_-]*", own):
            return f"{self.element.tag}#{own}"
        return self.element.tag + "".join(f".{each}" for each in classes[:1] if re.fullmatch(r"[A-Za-z][\w-]*", each))

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.walk()

    def text(self) -> str:
        parts = (
            each.strip() if isinstance(each, str) else each.text() or f"<{each.element.tag}>" for each in self.children
        )
        return " | ".join(filter(None, parts))


class Forest:
    def __init__(self) -> None:
        self._nodes: dict[Hashable, Node] = {}
        self._as_recorded: dict[Hashable, Node] = {}
        self._outlines: dict[Hashable, int] = {}

    def documents(self, record: TrialRecord) -> list[Node | None]:
        """For each step."""
        nodes: list[Node] = []
        for element in record.elements:
            # Most elements are the same in every trial, and looking one up is quicker than tidying it again.
            children = tuple([each if isinstance(each, str) else nodes[each] for each in element.children])
            key = _plain_fields(element), tuple(element.attributes.items()), tuple(element.style.items()), children
            if (node := self._as_recorded.get(key)) is None:
                node = self._as_recorded[key] = self._node(element, children)
            nodes.append(node)
        return [None if step.document is None else nodes[step.document] for step in record.steps]

    def _node(self, element: Element, recorded_children: Sequence[Node | str]) -> Node:
        joined: list[Node | str] = []
        for child in recorded_children:
            if isinstance(child, str) and joined and isinstance(joined[-1], str):
                joined[-1] += child  # Frameworks split text at will, around the comments that we leave out.
            else:
                joined.append(child)
        children = tuple(
            without_own_ports(e) if isinstance(e, str) else e for e in joined if isinstance(e, Node) or e.strip()
        )
        attributes = {
            name: _RENDER_COUNT.sub("(id)", without_own_ports(_in_order(value) if name == "style" else value))
            for name, value in sorted(element.attributes.items())
            if not HYDRATION_ATTRIBUTE.fullmatch(name)
        }
        key = _plain_fields(element), tuple(attributes.items()), without_own_ports(str(element.style)), children
        if key not in self._nodes:
            inner = [each for each in children if isinstance(each, Node)]
            picture = element.drawing if element.tag == "canvas" else ""
            outline = (
                element.tag,
                element.visible,
                picture,
                tuple(e if isinstance(e, str) else e.outline for e in children),
            )
            self._nodes[key] = Node(
                element,
                attributes,
                children,
                self._outlines.setdefault(outline, len(self._outlines)),
                1
                + len(attributes)
                + len(children)
                - len(inner)
                + (2 if element.box else 0)
                + sum(e.keys for e in inner),
                element.paints or any(each.paints for each in inner),
            )
        return self._nodes[key]


def _in_order(style: str) -> str:
    """Custom properties that were copied from a computed style come in another order in each process."""
    if style.count("--") < 2:
        return style
    declarations = [each.strip() for each in style.split(";") if each.strip()]
    return "; ".join(sorted(declarations, key=lambda each: each.partition(":")[0] if each.startswith("--") else ""))


def root_of(record: TrialRecord) -> Node | None:
    """The app's root as the trial ended."""
    last = next(filter(None, reversed(Forest().documents(record))), None)
    return next((each for each in last.walk() if each.element.is_root), None) if last else None


Child = Node | str
Column = dict[int, Child]
"""One child, by the sides that have it."""


def _by_outline(child: Child) -> Hashable:
    return child if isinstance(child, str) else child.outline


def _by_selector(child: Child) -> Hashable:
    return "" if isinstance(child, str) else (child.selector, child.test_id)


def _by_tag(child: Child) -> Hashable:
    return "" if isinstance(child, str) else (child.element.tag, child.test_id)


def columns_of(children: dict[int, Sequence[Child]], controls: int) -> list[Column]:
    """So that an element which comes and goes does not make its neighbours differ."""
    usual = {tuple(map(_by_selector, own)) for side, own in children.items() if side < controls}
    if len({frozenset(Counter(each).items()) for each in usual}) < len(usual):  # Their order varies by itself.
        children = {side: sorted(own, key=lambda each: str(_by_selector(each))) for side, own in children.items()}
    columns: list[Column] = []
    first_with: dict[tuple[Hashable, ...], int] = {}
    for side, own in children.items():
        if (twin := first_with.setdefault(tuple(map(_by_selector, own)), side)) != side:
            for column, child in zip((each for each in columns if twin in each), own, strict=True):
                column[side] = child
            continue
        models, ways = [next(iter(column.values())) for column in columns], (_by_outline, _by_selector, _by_tag)
        columns = [
            (columns[old] if old is not None else {}) | ({side: own[new]} if new is not None else {})
            for old, new in _paired(models, own, range(len(models)), range(len(own)), ways)
        ]
    return columns


def _paired(
    old: Sequence[Child], new: Sequence[Child], left: range, right: range, ways: Sequence[Callable[[Child], Hashable]]
) -> Iterator[tuple[int | None, int | None]]:
    if not (ways and left and right):
        yield from ((at, None) for at in left)
        yield from ((None, at) for at in right)
        return
    ours, theirs = [ways[0](old[at]) for at in left], [ways[0](new[at]) for at in right]
    start = len(ours) if ours == theirs else first_unequal(ours, theirs) or 0
    yield from zip(left[:start], right[:start], strict=True)
    left, right, ours, theirs = left[start:], right[start:], ours[start:], theirs[start:]
    if max(len(ours), len(theirs)) > _MOST_ALIGNED:  # Aligning takes more than linear time.
        tail = first_unequal(ours[::-1], theirs[::-1]) or 0
        yield from _paired(old, new, left[: len(left) - tail], right[: len(right) - tail], ways[1:])
        yield from zip(left[len(left) - tail :], right[len(right) - tail :], strict=True)
        return
    for change, *at in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        one, other = left[at[0] : at[1]], right[at[2] : at[3]]
        yield from zip(one, other, strict=True) if change == "equal" else _paired(old, new, one, other, ways[1:])
