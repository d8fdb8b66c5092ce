"""recording.json: the backend's answers and the assertions, as an emitted test needs them."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from compatctl.definitions.scenario import Scenario
from compatctl.judge.known import ORACLE
from compatctl.judge.normalise import HYDRATION_ATTRIBUTE
from compatctl.judge.oracle import listed_ending, what_is_wrong
from compatctl.plan.spec import Comparison
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.replay.latencies import timings


def assertion_of(found: Difference, sides: Sequence[TrialRecord]) -> dict[str, str] | None:
    """None for what a page beside its control cannot show: a failed build, and the boot checks' own findings."""
    shown = {
        "check": any(check.name == found.locator for side in sides for check in side.checks),
        "request": any((call.route or "unrouted") == found.locator for side in sides for call in side.requests),
        "error": found.locator not in ("build", "server-import"),
        ORACLE: False,
    }
    return found.model_dump(include={"name", "facet", "locator", "key"}) if shown.get(found.facet, True) else None


def recording(
    comparison: Comparison, control: TrialRecord, record: TrialRecord, assertions: list[dict[str, str]]
) -> dict[str, Any]:
    spec, subject, scenario = comparison.candidate, comparison.subject, comparison.scenario
    app, is_transparent = spec.app, comparison.promise == "transparent"
    may_end_otherwise = not is_transparent and what_is_wrong(scenario, control)
    endings = (scenario.oracle.right, *scenario.oracle.wrong) if scenario.oracle and may_end_otherwise else ()
    only_checks = all(assertion["facet"] == "check" for assertion in assertions)
    return {
        "url": spec.url,
        "ready": app.ready,
        "start": app.start and shlex.split(app.start),
        "env": app.env,
        "csp": spec.csp and {"policy": spec.csp, "everywhere": spec.csp_everywhere},
        "warmUpMs": subject.warm_up_ms,
        "collector": subject.collector and subject.collector.model_dump(),
        "api": scenario.api,
        "steps": [step.model_dump(exclude_none=True) for step in scenario.steps],
        "checks": sorted({assertion["locator"] for assertion in assertions}) if only_checks else None,
        "assertions": assertions,
        "transparent": is_transparent,
        "acceptedScreens": [] if listed_ending(scenario, record) else [e.screen for e in endings if e.screen],
        "ignoredAttributes": HYDRATION_ATTRIBUTE.pattern,
        # The control's come first: they are what an unharmed app is told.
        "exchanges": [each for side in (control, record) for each in _exchanges(scenario, side)],
    }


def _exchanges(scenario: Scenario, record: TrialRecord) -> Iterator[dict[str, Any]]:
    answers: Any = record.measured["answers"]["by_call"]
    for index, timing in timings(record).items():
        call = record.requests[index]
        route = scenario.routes.get(call.route or "")
        yield call.model_dump(include={"method", "path", "query", "body", "writes", "poll"}) | {
            "route": call.route or "unrouted",
            "stream": bool(route and route.stream and call.method != "MESSAGE"),
            "answers": [{"afterMs": ms, **answer} for ms, answer in zip(timing.waits_ms, answers[index], strict=False)],
        }
