"""The results of named checks, field by field."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pydantic import JsonValue

from compatctl.definitions.scenario import Scenario
from compatctl.judge.differences import canonical
from compatctl.judge.keys import UNSEEN, Key, Sides, Value
from compatctl.records.summary import Difference
from compatctl.records.trial import CheckResult, TrialRecord

UNCAUGHT = "uncaught"
_ABSENT = canonical("absent")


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
        yield Key("check", name[0], sides.values(statuses, str), place=name[0], is_firm=True)
        has_fields = all(isinstance(value, dict) for value in done.values())
        fields = {
            at: value if has_fields and isinstance(value, dict) else _whole_and_uncaught(value)
            for at, value in done.items()
        }
        for field, values in sides.table({at: {k: canonical(v) for k, v in own.items()} for at, own in fields.items()}):
            shown: list[Value] = [each if each is UNSEEN else each or _ABSENT for each in values]
            yield Key("check", name[0], shown, field, name[0], is_firm=True)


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


def with_code(found: Difference, scenario: Scenario) -> Difference:
    name = found.name.removeprefix("check:")
    parts = [code.strip() for pattern, code in scenario.check_code.items() if fnmatchcase(name, pattern)]
    return found.model_copy(update={"code": "\n".join(parts)}) if parts and found.facet == "check" else found
