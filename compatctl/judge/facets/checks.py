"""The results of named checks, field by field."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import TypeVar

from pydantic import JsonValue

from compatctl.definitions.scenario import Scenario
from compatctl.judge.differences import canonical, difference, worst_change
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.records.summary import Difference
from compatctl.records.trial import CheckResult, TrialRecord
from compatctl.values import Change, without_own_ports

UNCAUGHT = "uncaught"
_ABSENT = canonical("absent")
_FAILURE = re.compile(r'"(rejects with |throws |\w+Error"$)')
_OF_AN_ECHO: dict[str, Change] = {
    "method": "method",
    "query": "address",
    "body": "body",
    "type": "headers",
    "headers": "headers",
}
"""The fields in which the lab tells what it was sent."""
Fields = dict[str, str]
Listed = TypeVar("Listed")


def check_keys(sides: Sides) -> Iterator[Key]:
    by_side = {at: _by_name(each) for at, each in enumerate(sides.records) if each.ending == "completed"}
    for name in dict.fromkeys(name for own in by_side.values() for name in own):
        results = {at: own.get(name) for at, own in by_side.items() if name in own or at in sides.whole}
        if (first := results[0]) and first.status in ("unsupported", "declined"):
            continue
        results = {at: each for at, each in results.items() if not each or each.status not in ("cut-short", "declined")}
        done = {at: each.value for at, each in results.items() if each and each.status == "done"}
        usual = canonical(next(iter(done.values()), None))
        statuses = {at: usual if at in done else each.status if each else "not run" for at, each in results.items()}
        values = sides.values(statuses, str)
        yield Key("check", name[0], values, place=name[0], tell=partial(_unfinished, name[0], values), is_firm=True)
        has_fields = all(isinstance(value, dict) for value in done.values())
        fields = {
            at: value if has_fields and isinstance(value, dict) else _whole_and_uncaught(value)
            for at, value in done.items()
        }
        texts = {at: {field: canonical(value) for field, value in own.items()} for at, own in fields.items()}
        for field, values in sides.table(texts):
            shown: list[Value] = [each if each is UNSEEN else each or _ABSENT for each in values]
            tell = partial(_told, sides.comparison.scenario, name[0], field, texts)
            yield Key("check", name[0], shown, field, name[0], tell=tell, is_firm=True)


def _unfinished(name: str, values: Sequence[Value], one: int, other: int) -> Difference:
    return difference("check", name, str(values[one]), str(values[other]), kind="never-ends")


def _told(scenario: Scenario, name: str, field: str, texts: dict[int, Fields], one: int, other: int) -> Difference:
    usual, found = texts[one], texts[other]
    changed = (each for each in usual | found if usual.get(each) != found.get(each))
    kind = worst_change(_change(scenario, name, each, usual, found) for each in changed)
    return difference("check", name, usual.get(field, _ABSENT), found.get(field, _ABSENT), field, kind=kind)


def _change(scenario: Scenario, name: str, field: str, usual: Fields, found: Fields) -> Change:
    if declared := by_pattern(scenario.check_changes, f"{name}.{field}"):
        return declared
    failed, fails = (
        field in own and (field in ("threw", UNCAUGHT) or bool(_FAILURE.match(own[field]))) for own in (usual, found)
    )
    if failed or fails:
        return "error" if failed and fails else "throws" if fails else "accepts"
    return _OF_AN_ECHO.get(field, "result") if {"method", "query", "body"} <= usual.keys() else "result"


def by_pattern(patterns: Mapping[str, Listed], name: str) -> Listed | None:
    return next((value for pattern, value in patterns.items() if fnmatchcase(name, pattern)), None)


def _by_name(record: TrialRecord) -> dict[tuple[str, int], CheckResult]:
    """A scenario may take one check several times."""
    found, times = {}, Counter[str]()
    for check in record.checks:
        found[check.name, times[check.name]] = check
        times[check.name] += 1
    return found


def _whole_and_uncaught(value: JsonValue) -> dict[str, JsonValue]:
    if not isinstance(value, dict) or UNCAUGHT not in value:
        return {"": value}
    rest = {key: each for key, each in value.items() if key != UNCAUGHT}
    return {"": rest["value"] if rest.keys() == {"value"} else rest, UNCAUGHT: value[UNCAUGHT]}


def is_uncaught(found: Difference) -> bool:
    return (found.facet, found.key) == ("check", UNCAUGHT)


def checks_that_left(record: TrialRecord, errors: Sequence[str]) -> tuple[str, ...]:
    """None unless each of these uncaught errors came in one."""
    left = {each.name: each.value.get(UNCAUGHT) for each in record.checks if isinstance(each.value, dict)}
    texts = {name: without_own_ports(" ".join(map(str, own))) for name, own in left.items() if isinstance(own, list)}
    by_error = [[name for name, text in texts.items() if error in text] for error in errors]
    return tuple(sorted({name for own in by_error for name in own})) if all(by_error) else ()
