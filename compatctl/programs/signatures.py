"""The platform's signatures. tools/signatures/make.js writes their file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

Type: TypeAlias = str | tuple["Type", ...]

STRINGS = ("DOMString", "USVString", "ByteString", "CSSOMString")
FRACTIONS = ("double", "float", "unrestricted double", "unrestricted float")
INTEGERS = ("byte", "octet", "short", "unsigned short", "long", "unsigned long", "long long", "unsigned long long")


@dataclass(frozen=True)
class Argument:
    name: str
    type: Type
    is_optional: bool = False
    is_repeated: bool = False


@dataclass(frozen=True)
class Signature:
    interface: str
    kind: str
    """method, getter, setter or constructor."""
    name: str
    result: Type = "any"
    arguments: tuple[Argument, ...] = ()
    is_static: bool = False

    @property
    def id(self) -> str:
        """As recipes.yaml names it."""
        return f"{self.interface}.{self.name or 'new'}{'=' * (self.kind == 'setter')}"

    @property
    def is_handler(self) -> bool:
        return self.kind in ("getter", "setter") and self.name.startswith("on") and self.name != "onLine"


@cache
def table(name: str = "") -> dict[str, Any]:
    found: dict[str, Any] = (
        table()[name] if name else json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    )
    return found


def _type(written: Any) -> Type:
    return written if isinstance(written, str) else tuple(map(_type, written))


def _arguments(written: list[Any]) -> tuple[Argument, ...]:
    return tuple(
        Argument(name.rstrip("?."), _type(type_), name.endswith(("?", "...")), name.endswith("..."))
        for name, type_ in written
    )


@cache
def own_signatures(interface: str) -> tuple[Signature, ...]:
    return tuple(
        Signature(interface, kind.split()[-1], name, _type(result), _arguments(arguments), kind.startswith("static"))
        for kind, name, result, arguments in table("interfaces").get(interface, ())
    )


def lineage(name: str) -> Iterator[str]:
    yield name
    if parent := table("parents").get(name):
        yield from lineage(parent)


def signatures_of(interface: str, name: str, *, is_static: bool = False) -> list[Signature]:
    """Every overload, from the nearest interface that has the member."""
    for each in lineage(interface):
        if found := [own for own in own_signatures(each) if (own.name, own.is_static) == (name, is_static)]:
            return found
    return []


@cache
def keys_of(dictionary: str) -> tuple[Argument, ...]:
    return tuple(key for each in lineage(dictionary) for key in _arguments(table("dictionaries").get(each, [])))


@cache
def choices(type_: Type) -> tuple[Type, ...]:
    """The types that it may be, with unions and aliases opened."""
    if type_ == "ArrayBufferView":
        return ("Uint8Array", "Float32Array", "DataView")  # The other kinds would only crowd these out.
    if type_ in table("aliases"):
        return choices(_type(table("aliases")[str(type_)]))
    if isinstance(type_, tuple) and type_[0] == "or":
        return tuple(choice for each in type_[1:] for choice in choices(each))
    return ("Window",) if type_ == "WindowProxy" else (type_,)


def is_promise(type_: Type) -> bool:
    return isinstance(type_, tuple) and type_[0] == "Promise"


def interface_in(result: Type) -> str | None:
    """That of a result, once it has been awaited."""
    first = choices(result[1] if is_promise(result) else result)[0]
    return first if isinstance(first, str) and first in table("interfaces") else None
