"""From a patched member's name to its signatures, and to the object that it is called on."""

import re
from dataclasses import dataclass

from compatctl.programs.signatures import Argument, Signature, interface_in, signatures_of, table
from compatctl.records.calls import FRAME, Patch

_SAMPLES = {"Math": "double", "Date": "long", "DataView": "long"}


@dataclass(frozen=True)
class Target:
    signatures: list[Signature]
    interface: str
    """Of the receiver. It may be one that only inherits the member."""
    holder: str = ""
    """The one object that has the patch, such as `history`."""


def target_of(patch: Patch) -> Target:
    path = patch.name.removeprefix(FRAME)
    parts = re.fullmatch(r"(.*?)\.?(\[.*\]|[^.]*)", path)
    assert parts
    owner, name = parts.groups()
    if patch.shape == "function" and (made := signatures_of(path, "")):
        return Target([Signature(path, each.kind, "", each.result, each.arguments) for each in made], path)
    interface = owner.removesuffix(".prototype")
    holder = "" if interface != owner else owner or "window"
    is_static = owner in table("interfaces") or (bool(holder) and owner[:1].isupper())
    if holder and not is_static:
        interface = _interface_at(owner)
    found = signatures_of(interface, name, is_static=is_static) or _guessed(patch, interface, name, is_static)
    return Target(found, interface, holder)


def _interface_at(path: str) -> str:
    interface = "Window"
    for name in filter(None, path.split(".")):
        getters = signatures_of(interface, name)
        interface = (getters and interface_in(getters[0].result)) or "Object"
    return interface


def _guessed(patch: Patch, interface: str, name: str, is_static: bool) -> list[Signature]:
    """For a member that no standard lists: any values, in any small number."""
    if patch.shape != "function":
        setter = Signature(interface, "setter", name, "undefined", (Argument("value", "any"),), is_static)
        return [Signature(interface, "getter", name, "any", (), is_static), *[setter] * (patch.shape == "accessor")]
    type_ = _SAMPLES.get(interface, ("or", "any", "long", "DOMString"))
    arguments = tuple(Argument(each, type_, is_optional=True) for each in ("first", "second", "third"))
    if interface == "Window" and name[0].isupper():
        return [Signature(name, "constructor", "", "any", arguments)]
    return [Signature(interface, "method", name, "any", arguments, is_static)]
