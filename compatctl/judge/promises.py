"""What each promise compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from compatctl.definitions.scenario import Scenario
from compatctl.judge.differences import distinct
from compatctl.judge.facets.calls import differing_calls
from compatctl.judge.facets.checks import check_differences
from compatctl.judge.facets.dom import content_differences
from compatctl.judge.facets.errors import lost_errors, new_errors
from compatctl.judge.facets.glances import first_differing_step
from compatctl.judge.facets.look import look_differences, pixel_differences
from compatctl.judge.facets.page import page_differences
from compatctl.judge.facets.requests import (
    changed_headers,
    dropped_writes,
    other_call_differences,
    repeated_writes,
    request_differences,
    surplus_writes,
    unsent_reads,
)
from compatctl.judge.facets.schedule import first_differing_event
from compatctl.judge.facets.screens import freezes, screen_differences
from compatctl.judge.facets.server import server_differences
from compatctl.judge.facets.storage import storage_differences
from compatctl.judge.oracle import listed_ending, what_is_wrong
from compatctl.plan.plan import FIRST_RULES, RULES
from compatctl.plan.spec import DELAYS_MS
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import Promise


@dataclass(frozen=True)
class Terms:
    promise: Promise
    scenario: Scenario
    rules: int = RULES
    delay_ms: int | None = None
    may_show_itself: bool = False
    """The subject was asked for an overlay."""


def broken(terms: Terms, controls: Sequence[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    """The ways in which the subject's trial breaks the promise, its new errors aside."""
    if terms.scenario.generates_calls:
        return distinct(each for *_, each in differing_calls(controls, subject))
    found = _against(terms, controls[0], subject)
    if terms.rules == FIRST_RULES:
        return distinct(found)
    if found and controls[1:]:
        # What it shares with either control is the app's own doing.
        also = {each.name for each in _against(terms, controls[1], subject)}
        found = [each for each in found if each.name in also]
    looks_alike = not terms.may_show_itself and not any(each.facet in ("dom", "look") for each in found)
    # These three vary in many apps, so they are held only to what the controls agree on.
    found += other_call_differences(controls, subject, terms.promise)
    found += storage_differences(controls, subject)
    found += freezes(max(controls, key=lambda each: each.input_cpu_ms or 0), subject)
    found += pixel_differences(controls, subject) if looks_alike and controls[0].dom == subject.dom else ()
    return distinct(found)


def before_a_missed_step(controls: Sequence[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    """What had already gone wrong in a checked app, which is often why the step could not be taken."""
    steps = [list(first_differing_step(control, subject, is_in_step=False)) for control in controls]
    return distinct(chain(steps[0] if all(steps) else (), surplus_writes(controls, subject)))


def between_controls(
    scenario: Scenario, first: TrialRecord, second: TrialRecord, rules: int = RULES
) -> tuple[Difference, ...]:
    """On the virtual clock the first differing event comes first."""
    if scenario.generates_calls:
        return ()  # Some calls give another answer each time. What they are is learned from the controls.
    events = first_differing_event(first, second) if first.clock == "virtual" and not first.is_of_checked_app else ()
    terms = Terms("transparent", scenario, rules)
    outcome = _against(terms, first, second)
    if outcome and rules > FIRST_RULES:
        # What is missing has another name than what is added, and a subject may stray either way.
        named, reverse = {each.name for each in outcome}, _against(terms, second, first)
        outcome += [
            each.model_copy(update={"control": each.subject, "subject": each.control})
            for each in reverse
            if each.name not in named
        ]
    return distinct(chain(events, outcome, new_errors([first], second), request_differences(second, first)))


def _against(terms: Terms, control: TrialRecord, subject: TrialRecord) -> list[Difference]:
    is_transparent, scenario = terms.promise == "transparent", terms.scenario
    # Another ending excuses what the scenario says of it, and nothing else on the page or the server.
    ending = listed_ending(scenario, subject) if not is_transparent and what_is_wrong(scenario, control) else None
    readings = (
        [name for name in ending.screen if control.screen.get(name) != subject.screen.get(name)] if ending else []
    )
    content = list(content_differences(control, subject, readings))
    found = [
        *content,
        *server_differences(control, subject, ending.server if ending else ()),
        *check_differences(control.checks, subject.checks),
    ]
    if is_transparent:
        found += [*request_differences(control, subject), *lost_errors(control, subject)]
    else:
        found += repeated_writes(control, subject)
    if terms.rules == FIRST_RULES:
        return found
    if not is_transparent:
        found += [
            *dropped_writes(control, subject),
            *unsent_reads(control, subject),
            *changed_headers(control, subject),
        ]
    found += first_differing_step(control, subject, is_in_step=is_transparent and control.clock == "virtual")
    found += page_differences(control, subject, with_gestures=not terms.may_show_itself)
    if not terms.may_show_itself:
        delay_ms = DELAYS_MS[terms.promise] if terms.delay_ms is None else terms.delay_ms
        found += look_differences(
            control, subject, content_differs=bool(content or readings), skips_readings=bool(readings)
        )
        # Checks change the page on purpose, for as long as they happen to take on that machine.
        if not (scenario.runs_code and control.clock == "real"):
            found += screen_differences(control, subject, delay_ms, is_transparent=is_transparent)
    return found
