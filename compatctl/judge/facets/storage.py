"""What the app stored, and what was there before it loaded. The subject's own keys are listed, not compared."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from pydantic import JsonValue

from compatctl.judge.differences import canonical, difference, lasting
from compatctl.judge.facets.content import is_compared
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.records.page import Storage
from compatctl.records.summary import Difference
from compatctl.records.trial import COOKIE_HOURS, TrialRecord
from compatctl.values import without_own_ports

SLACK_HOURS = 6
"""A cookie's date is set by the page's clock, which virtual time has moved on by up to some hours."""
Flat = dict[tuple[str, str], str]
"""Values by their kind of storage and their name."""
_MAY_BE_AN_ID = re.compile(r"[A-Za-z0-9]{5,}")


def storage_keys(sides: Sides) -> Iterator[Key]:
    last, held = len(sides.records[0].steps) - 1, dict[int, Storage]()
    for step in range(last + 1):
        changed = {
            at: own for at, each in enumerate(sides.records) if (own := _stored_at(each, step, last)) is not None
        }
        held |= changed
        if changed:
            yield from _keys(sides, {at: _flat(own) for at, own in held.items() if is_compared(sides, at, step)}, step)


def _stored_at(record: TrialRecord, step: int, last: int) -> Storage | None:
    return record.storage if step == last else record.steps[step].storage if step < len(record.steps) else None


def _keys(sides: Sides, held: dict[int, Flat], step: int) -> Iterator[Key]:
    for (kind, name), values in sides.table(_without_random_names(sides, held)):
        if sides.lacked_by_controls(values):
            continue
        texts = {at: each for at, each in enumerate(values) if isinstance(each, str)}
        if kind == COOKIE_HOURS:
            usual = int(next(iter(texts.values())))
            is_alike = {
                at: (usual - SLACK_HOURS) / 2 <= int(each) <= 2 * usual + SLACK_HOURS for at, each in texts.items()
            }
            hours = {at: f"{usual} hours" if is_alike[at] else f"{each} hours" for at, each in texts.items()}
            yield Key("storage", kind, sides.values(hours, str), name, f"the cookie {name}", step)
        elif len(set(values) - {UNSEEN}) == 1:
            yield Key("storage", kind, ())
        else:
            shown = [each if each is UNSEEN or each is None else "present" for each in values]
            yield Key("storage", kind, shown, name, f"{kind} {name}", step)
            fields = {at: {(kind, path): leaf for path, leaf in _leaves(each)} for at, each in texts.items()}
            for (_, path), inner in sides.table(_without_random_names(sides, fields)):
                tell = partial(_told, kind, name, path, inner)
                yield Key("storage", kind, inner, name, f"{kind} {name}{path}", step, tell=tell)


def _without_random_names(sides: Sides, held: Mapping[int, Flat]) -> Mapping[int, Flat]:
    """A router keeps a scroll position under a new id on each visit. Such names are matched by the rest of the name."""
    times = Counter(name for own in held.values() for name in own)
    shapes = {at: {name: _shapes(*name) for name in own if times[name] == 1} for at, own in held.items()}
    of_controls = [set().union(*own.values()) for at, own in shapes.items() if at < sides.controls]
    if len(of_controls) < 2 or not (in_every_control := set.intersection(*of_controls)):
        return held
    renamed: dict[int, Flat] = {}
    for at, own in held.items():
        renamed[at], taken = {}, Counter[tuple[str, str]]()
        for name, value in sorted(own.items(), key=lambda item: item[1]):
            if shape := min(shapes[at].get(name, set()) & in_every_control, default=None):
                taken[shape] += 1
                name = shape[0], shape[1].replace("*", f"(id {taken[shape]})")
            renamed[at][name] = value
    return renamed


def _shapes(kind: str, name: str) -> set[tuple[str, str]]:
    return {(kind, f"{name[: each.start()]}*{name[each.end() :]}") for each in _MAY_BE_AN_ID.finditer(name)}


def _told(kind: str, name: str, path: str, values: Sequence[Value], one: int, other: int) -> Difference:
    """With the field's path, so that accepting a change in one field accepts none in the next."""
    usual, found = (f"{path[1:]} {'absent' if values[at] is None else values[at]}".lstrip() for at in (one, other))
    return difference("storage", kind, usual, found, name)


def _leaves(text: str) -> Iterator[tuple[str, str]]:
    """Each field of stored JSON is a key, so that one that varies hides no other."""
    with suppress(ValueError, RecursionError):
        if text[:1] in "{[":
            return iter(list(_fields(json.loads(text), "")))
    return iter([("", text)])


def _fields(value: JsonValue, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list) and value:
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(each, f"{path}.{lasting(str(name))}")
    elif isinstance(value, str) and value[:1] in ("{", "["):
        yield from ((path + inner, text) for inner, text in _leaves(value))
    else:
        yield path, canonical(value)


def added_keys(control: TrialRecord, subject: TrialRecord) -> set[str]:
    added = _flat(subject.storage or {}).keys() - _flat(control.storage or {}).keys()
    return {f"{kind} {name}" for kind, name in added if kind != COOKIE_HOURS and control.storage}


def _flat(storage: Storage) -> Flat:
    return {
        (kind, lasting(without_own_ports(name))): without_own_ports(value)
        for kind, held in storage.items()
        for name, value in held.items()
    }
