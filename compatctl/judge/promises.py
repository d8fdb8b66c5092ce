"""What each promise compares, facet by facet."""

from collections.abc import Collection, Iterator
from itertools import chain, zip_longest

from compatctl.definitions.scenario import Scenario
from compatctl.judge import normalise
from compatctl.judge.differences import difference, distinct
from compatctl.judge.dom import dom_differences, readings_in
from compatctl.judge.oracle import listed_ending, what_is_wrong
from compatctl.judge.requests import changed_headers, dropped_writes, repeated_writes, request_differences
from compatctl.plan.plan import FIRST_RULES, RULES
from compatctl.records.summary import Difference
from compatctl.records.trial import CheckResult, Event, TrialRecord
from compatctl.values import Promise

# Any other class could be the subject's own, and a difference's name must not depend on the subject.
_STANDARD_ERRORS = frozenset(
    "Error EvalError RangeError ReferenceError SyntaxError TypeError URIError AggregateError AbortError "  # noqa: SIM905
    "InvalidStateError NetworkError NotAllowedError SecurityError TimeoutError DataCloneError".split()
)


def broken(
    promise: Promise, scenario: Scenario, control: TrialRecord, subject: TrialRecord, rules: int = RULES
) -> tuple[Difference, ...]:
    """The ways in which the subject's trial breaks the promise, its new errors aside."""
    if promise == "transparent":
        lost_errors = (difference("error", d.locator, d.subject, d.control) for d in new_errors([subject], control))
        return distinct(chain(_ending(control, subject), request_differences(control, subject), lost_errors))
    ending = listed_ending(scenario, subject) if what_is_wrong(scenario, control) else None
    # Another ending excuses what the scenario says of it, and nothing else on the page or the server.
    readings = (
        [name for name in ending.screen if control.screen.get(name) != subject.screen.get(name)] if ending else []
    )
    found = [*_ending(control, subject, readings, ending.server if ending else ()), *repeated_writes(control, subject)]
    if rules > FIRST_RULES:
        found += [*dropped_writes(control, subject), *changed_headers(control, subject)]
    return distinct(found)


def new_errors(controls: Collection[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    usual = {normalise.error_key(error) for control in controls for error in control.errors}
    found = []
    for kind, name, message in map(normalise.error_key, subject.errors):
        if (kind, name, message) not in usual:
            locator = f"{kind}-{name}" if kind == "csp" or name in _STANDARD_ERRORS else kind
            found.append(difference("error", locator, "no such error", f"{name}: {message}" if name else message))
    return distinct(found)


def between_controls(scenario: Scenario, first: TrialRecord, second: TrialRecord) -> tuple[Difference, ...]:
    """On the virtual clock the first differing event comes first."""
    events = _first_differing_event(first, second) if first.clock == "virtual" else ()
    headers_of_either = request_differences(second, first)
    outcome = broken("transparent", scenario, first, second)
    return distinct(chain(events, outcome, new_errors([first], second), headers_of_either))


def compared_events(record: TrialRecord) -> list[Event]:
    """Those from the first step on. How a page loads is up to the browser."""
    first = next((index for index, event in enumerate(record.schedule) if event.kind == "step"), len(record.schedule))
    return list(record.schedule[first:])


def _first_differing_event(first: TrialRecord, second: TrialRecord) -> Iterator[Difference]:
    def shown(event: Event | None) -> str:
        return normalise.mask_origin(f"{event.at_ms:g} ms {event.kind} {event.what}") if event else "no more events"

    for ours, theirs in zip_longest(compared_events(first), compared_events(second)):
        if ours != theirs and shown(ours) != shown(theirs):
            yield difference("schedule", (ours or theirs).kind, shown(ours), shown(theirs))
            return


def _ending(
    control: TrialRecord, subject: TrialRecord, readings: Collection[str] = (), server_keys: Collection[str] = ()
) -> Iterator[Difference]:
    yield from _page_differences(control, subject, readings)
    for key in control.server | subject.server:
        held, now_held = normalise.canonical(control.server.get(key)), normalise.canonical(subject.server.get(key))
        if key not in server_keys and held != now_held:
            yield difference("server", key, held, now_held)
    yield from _check_differences(control.checks, subject.checks)


def _page_differences(control: TrialRecord, subject: TrialRecord, excused: Collection[str]) -> Iterator[Difference]:
    found: list[Difference] = []
    explained: set[str] = set()
    if control.dom != subject.dom:
        ours, theirs = (normalise.dom(record.dom) if record.dom else None for record in (control, subject))
        if found := list(dom_differences(ours, theirs, excused)):
            explained = readings_in(ours) | readings_in(theirs)
    yield from found
    for name, texts in control.screen.items():
        # A reading may lie outside the root.
        shown, seen = normalise.canonical(texts), normalise.canonical(subject.screen.get(name))
        if name not in excused and name not in explained and shown != seen:
            yield difference("dom", name, shown, seen)


def _check_differences(control: tuple[CheckResult, ...], subject: tuple[CheckResult, ...]) -> Iterator[Difference]:
    unused = list(subject)
    for ours in control:
        theirs = next((check for check in unused if check.name == ours.name), None)
        if theirs is not None:
            unused.remove(theirs)
        if ours.status == "unsupported":
            continue
        if theirs is None or theirs.status != ours.status:
            status = theirs.status if theirs else "not run"
            yield difference("check", ours.name, normalise.canonical(ours.value), status)
            continue
        values = {"": (ours.value, theirs.value)}
        if isinstance(first := ours.value, dict) and isinstance(second := theirs.value, dict):
            values = {key: (first.get(key, "absent"), second.get(key, "absent")) for key in first | second}
        for key, (expected, found) in values.items():
            if normalise.canonical(expected) != normalise.canonical(found):
                yield difference("check", ours.name, normalise.canonical(expected), normalise.canonical(found), key)
    for extra in unused:
        yield difference("check", extra.name, "not run", normalise.canonical(extra.value))
