"""What the app stored, and what was there before it loaded. The subject's own keys are listed, not compared."""

import json
from collections.abc import Iterator, Sequence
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


def _keys(sides: Sides, held: dict[int, dict[tuple[str, str], str]], step: int) -> Iterator[Key]:
    for (kind, name), values in sides.table(held):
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
            for path, inner in sides.table({at: dict(_leaves(each)) for at, each in texts.items()}):
                tell = partial(_told, kind, name, path, inner)
                yield Key("storage", kind, inner, name, f"{kind} {name}{path}", step, tell=tell)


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


def _flat(storage: Storage) -> dict[tuple[str, str], str]:
    return {
        (kind, lasting(without_own_ports(name))): without_own_ports(value)
        for kind, held in storage.items()
        for name, value in held.items()
    }
