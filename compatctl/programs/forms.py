"""The unusual and the invalid forms in which an argument can be given."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from compatctl.programs.recipes import suggested
from compatctl.programs.signatures import FRACTIONS, INTEGERS, STRINGS, Argument, Signature, Type, choices, table
from compatctl.programs.sources import can_be_made
from compatctl.programs.writer import Writer, callback, is_address, literal, optional_keys, place_of
from compatctl.records.calls import ORDINARY

Kind = Literal["ordinary", "unusual", "invalid"]
MOST_KEY_GROUPS = 8

_OF_STRINGS = {"as-object": "{ toString: () => $usual }", "empty": '""', "odd-text": '"é ☃ %zz <&>"', "number": "12"}
_OF_ADDRESSES = {"as-object": "{ toString: () => $usual }", "as-url": "new URL($usual, location.href)"}
_OF_NUMBERS = {"as-text": "String($usual)", "nan": "NaN"}
_OF_SEQUENCES = {"as-set": "new Set($usual)", "as-iterator": "$usual.values()", "empty": "[]"}
_FROZEN_PROTOTYPE = "((Base) => (Object.freeze(Base.prototype), Base))($usual)"
_OF_CLASSES = {
    "frozen": "Object.freeze($usual)",
    "with-frozen-prototype": _FROZEN_PROTOTYPE,
    "inherited": "class extends ($usual) {}",
    "inherited-frozen": f"class extends {_FROZEN_PROTOTYPE} {{}}",
}
_FROZEN_UNLESS_SHARED = "((it) => ([window, document, document.body].includes(it) ? it : Object.freeze(it)))($usual)"
_FROM_A_FRAME = (
    'document.body.appendChild(document.createElement("iframe")).contentWindow'
    '.Function("own", "return function (...args) { return own.apply(this, args); }")($usual)'
)


@dataclass(frozen=True)
class Form:
    name: str = ORDINARY
    kind: Kind = "ordinary"
    position: int | None = None
    write: Callable[[Writer], str] | None = None
    """Gives the argument at that position."""


def forms_of(signature: Signature) -> Iterator[Form]:
    """Also an ordinary call for each type that an argument may have, and for each key of a dictionary."""
    for position, argument in enumerate(signature.arguments):
        for name, kind, write in _forms(signature, argument):
            yield Form(_kebab(name), kind, position, write)


def _kebab(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", name).lower()


def _forms(signature: Signature, argument: Argument) -> Iterator[tuple[str, Kind, Callable[[Writer], str]]]:
    place, types = place_of(signature, argument), [each for each in choices(argument.type) if can_be_made(each)]

    def changed(type_: Type, template: str, writer: Writer) -> str:
        return template.replace("$usual", writer.argument(signature, argument, type_) if "$" in template else "")

    def each_of(type_: Type, kind: Kind, templates: dict[str, str]) -> list[tuple[str, Kind, Callable[[Writer], str]]]:
        return [(f"{argument.name}-{name}", kind, partial(changed, type_, text)) for name, text in templates.items()]

    if given := suggested("arguments", place):
        yield from ((ORDINARY, "ordinary", partial(_filled, each)) for each in given)
        if given[0].startswith("class "):
            yield from each_of(argument.type, "unusual", _OF_CLASSES)
        return
    for type_ in types:
        if len(types) > 1 and (type_ != "null" or not is_address(place)):
            yield ORDINARY, "ordinary", partial(changed, type_, "null" if type_ == "null" else "$usual")
        if type_ in STRINGS and is_address(place):
            yield ORDINARY, "ordinary", partial(changed, type_, "location.origin + $usual")
            yield from each_of(type_, "unusual", _OF_ADDRESSES)
            yield from each_of(type_, "invalid", {"malformed": '"http://["'})
        elif type_ in STRINGS:
            yield from each_of(type_, "unusual", _OF_STRINGS)
        elif type_ in INTEGERS or type_ in FRACTIONS:
            # A negative size would be read as a huge one.
            yield from each_of(type_, "unusual", _OF_NUMBERS | ({} if "unsigned" in type_ else {"negative": "-1"}))
        elif type_ == "boolean":
            yield from each_of(type_, "unusual", {"as-number": "1"})
        elif type_ == "any":
            yield from each_of(type_, "unusual", {"null": "null", "circular": "((it) => (it.self = it))({})"})
        elif isinstance(type_, tuple) and type_[0] == "sequence":
            yield from each_of(type_, "unusual", _OF_SEQUENCES | {"frozen": "Object.freeze($usual)"})
        elif type_ in table("enums"):
            yield from each_of(type_, "invalid", {"unknown": '"unknown"'})
        elif type_ in table("dictionaries"):
            yield from _dictionary_forms(str(type_))
        elif type_ in table("interfaces"):
            yield from each_of(type_, "unusual", {"frozen": _FROZEN_UNLESS_SHARED})
        elif type_ in table("callbacks"):
            yield from each_of(type_, "unusual", {"from-a-frame": _FROM_A_FRAME})
            yield from each_of(type_, "unusual", {"throws": callback(' throw new RangeError("lab");')})
            yield from each_of(type_, "unusual", {"frozen": "Object.freeze($usual)"})
            if method := table("callbacks")[str(type_)][1]:
                yield from each_of(type_, "unusual", {"as-object": f"{{ {method}: $usual }}"})
    if argument.is_optional and not is_address(place):
        yield from each_of("any", "unusual", {"undefined": "undefined"})
    yield from each_of("any", "invalid", {"symbol": "Symbol()"})
    if not {*STRINGS, "any", "null"} & set(types):
        yield from each_of("any", "invalid", {"null": "null"})


def _filled(text: str, writer: Writer) -> str:
    return writer.fill(text)


def _dictionary_forms(name: str) -> Iterator[tuple[str, Kind, Callable[[Writer], str]]]:
    def written(shape: Callable[[dict[str, str]], str], keys: list[Argument], writer: Writer) -> str:
        # A key that is lost shows only if it was not the default, which is nearly always false.
        switched_on = {key.name: "true" for key in keys if key.type == "boolean"}
        return writer.bind("options", shape(writer.dictionary(name, keys) | switched_on))

    def with_getters(entries: dict[str, str]) -> str:
        return f"new (class {{ {' '.join(f'get {key}() {{ return {value}; }}' for key, value in entries.items())} }})()"

    shapes: dict[str, Callable[[dict[str, str]], str]] = {
        "inherited": lambda entries: f"Object.create({literal(entries)})",
        "with-getters": with_getters,
        "frozen": lambda entries: f"Object.freeze({literal(entries)})",
    }
    keys = optional_keys(name)
    yield from ((ORDINARY, "ordinary", partial(written, literal, [key])) for key in keys)
    for start in range(min(len(keys), MOST_KEY_GROUPS)):
        for label, shape in shapes.items():
            yield f"{name}-{label}", "unusual", partial(written, shape, keys[start::MOST_KEY_GROUPS])
