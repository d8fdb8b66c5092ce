"""Finds elements in a trial's record, as a page's own selectors would."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compatctl.records.page import Element
from compatctl.records.trial import TrialRecord


class Placed(NamedTuple):
    path: tuple[Element, ...]
    """From <html> to the element itself."""
    text: str
    """With that of all it holds."""

    @property
    def element(self) -> Element:
        return self.path[-1]

    @property
    def own_texts(self) -> list[str]:
        return [tidy(each) for each in self.element.children if isinstance(each, str) and each.strip()]

    def style(self, name: str) -> str | None:
        """A record has only what differs from the parent's."""
        return next((each.style[name] for each in reversed(self.path) if name in each.style), None)


def tidy(text: str) -> str:
    return " ".join(text.split())


def elements_after(record: TrialRecord, step: int) -> list[Placed]:
    """In the document's order. None at all if the page was not read after that step."""
    top = record.steps[step].document if 0 <= step < len(record.steps) else None
    return [] if top is None else list(_walk(record, top, ()))


def _walk(record: TrialRecord, number: int, above: tuple[Element, ...]) -> Iterator[Placed]:
    element, inner, texts = record.elements[number], list[Placed](), []
    for child in element.children:
        own = [] if isinstance(child, str) else list(_walk(record, child, (*above, element)))
        texts.append(child if isinstance(child, str) else own[0].text)
        inner += own
    yield from (Placed((*above, element), "".join(texts)), *inner)


def matching(elements: list[Placed], place: str) -> list[Placed]:
    """`place` is a difference's, such as `main > ul#notes > li.done`."""
    parts = place.split(" > ")
    deep_enough = (each for each in elements if len(each.path) >= len(parts))
    return [each for each in deep_enough if all(map(_matches, each.path[-len(parts) :], parts))]


def _matches(element: Element, part: str) -> bool:
    tag, sign, name = [*re.split(r"([#.])", part, maxsplit=1), "", ""][:3]
    names = element.attributes.get("id" if sign == "#" else "class", "").split()
    return element.tag == tag and (not sign or name in names)
