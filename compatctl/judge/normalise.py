"""The masks that several facets share: what is left out of a raw record before two are compared."""

import json
import re
from dataclasses import dataclass

from compatctl.masking.varying import mask_origin
from compatctl.records.trial import Element, PageError

_V8_FRAME = (
    r"\n +at (?:[^\n(]*\([^\n]*?(?::\d+:\d+|<anonymous>|native|index \d+|:0x[0-9a-f]+)\)+"
    r"|(?:async )?\S+:\d+:\d+|(?:<anonymous>|[A-Za-z_$][\w$.]*)(?=\n|\Z))"
)
# A long message is cut short, often in the middle of its last frame.
_STACK = re.compile(rf"(?:{_V8_FRAME})+(?:\n *(?:at?(?: [^\n]*)?)?\Z)?|\n[^\n@]*@\w+://\S+")
_BOUNDARY = re.compile(r"boundary=\S+")
HYDRATION_ATTRIBUTE = re.compile(
    r"ngh|ng-version|ng-server-context|_nghost-.*|_ngcontent-.*|jsaction"
    r"|data-reactroot|data-v-app|data-v-[0-9a-f]{8}|data-hk|data-svelte-h"
)
_UNSEEN_TAGS = ("script", "link")
# The parsed body is compared instead of its length; the rest belongs to the connection.
_TRANSPORT_HEADERS = ("content-length", "connection", "host", "sec-websocket-key")


def canonical(value: object) -> str:
    """JSON text, in which true is not 1 and the order of keys is fixed."""
    return mask_origin(json.dumps(value, sort_keys=True, ensure_ascii=False))


def error_key(error: PageError) -> tuple[str, str, str]:
    return error.kind, error.name, mask_origin(_STACK.sub("", error.message))


def headers(received: dict[str, str]) -> dict[str, str]:
    """Each cookie counts as a header of its own, so that a subject may add one."""
    kept = {name: mask_origin(value) for name, value in received.items() if name not in _TRANSPORT_HEADERS}
    if "content-type" in kept:
        kept["content-type"] = _BOUNDARY.sub("boundary", kept["content-type"])
    for cookie in filter(None, kept.pop("cookie", "").split("; ")):
        name, _, value = cookie.partition("=")
        kept[f"cookie:{name}"] = value
    return kept


@dataclass(frozen=True)
class Node:
    tag: str
    attributes: tuple[tuple[str, str], ...]
    value: str | None
    checked: bool | None
    visible: bool
    readings: tuple[str, ...]
    children: tuple["Node | str", ...]


def dom(element: Element) -> Node:
    children: list[Node | str] = []
    for child in element.children:
        if isinstance(child, Element):
            if child.tag not in _UNSEEN_TAGS:
                children.append(dom(child))
        elif children and isinstance(children[-1], str):
            children[-1] += child  # Frameworks split text at will, around the comments that we leave out.
        elif child:
            children.append(child)
    attributes = sorted(
        (name, mask_origin(value))
        for name, value in element.attributes.items()
        if not HYDRATION_ATTRIBUTE.fullmatch(name)
    )
    masked = tuple(mask_origin(child) if isinstance(child, str) else child for child in children)
    value = element.value and mask_origin(element.value)
    return Node(element.tag, tuple(attributes), value, element.checked, element.visible, element.readings, masked)
