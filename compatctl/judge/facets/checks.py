"""The results of named checks, field by field."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from pydantic import JsonValue

from compatctl.definitions.scenario import Scenario
from compatctl.judge import normalise
from compatctl.judge.differences import difference
from compatctl.records.summary import Difference
from compatctl.records.trial import CheckResult

UNCAUGHT = "uncaught"


def check_differences(control: tuple[CheckResult, ...], subject: tuple[CheckResult, ...]) -> Iterator[Difference]:
    unused = list(subject)
    for ours in control:
        theirs = next((check for check in unused if check.name == ours.name), None)
        if theirs is not None:
            unused.remove(theirs)
        if ours.status in ("unsupported", "declined") or (theirs and theirs.status in ("cut-short", "declined")):
            continue
        if theirs is None or theirs.status != ours.status:
            status = theirs.status if theirs else "not run"
            yield difference("check", ours.name, normalise.canonical(ours.value), status)
            continue
        first, second = ours.value, theirs.value
        if not (isinstance(first, dict) and isinstance(second, dict)):
            first, second = _whole_and_uncaught(first), _whole_and_uncaught(second)
        for key in first | second:
            expected, found = first.get(key, "absent"), second.get(key, "absent")
            if normalise.canonical(expected) != normalise.canonical(found):
                yield difference("check", ours.name, normalise.canonical(expected), normalise.canonical(found), key)
    for extra in unused:
        yield difference("check", extra.name, "not run", normalise.canonical(extra.value))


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
