"""recording.json: the backend's answers and the assertions, as an emitted test needs them."""

import shlex
from collections.abc import Iterator
from typing import Any

from compatctl.definitions.scenario import Scenario
from compatctl.plan.spec import Comparison
from compatctl.records.trial import TrialRecord
from compatctl.replay.latencies import timings
from compatctl.trial.setting import earlier_cookies


def recording(
    comparison: Comparison, control: TrialRecord, record: TrialRecord, assertions: list[dict[str, Any]]
) -> dict[str, Any]:
    spec, subject, scenario = comparison.candidate, comparison.subject, comparison.scenario
    app, places = spec.app, [assertion["place"] for assertion in assertions]
    only_checks = all(place["table"] == "checks" for place in places)
    unpolled = (e.at_ms for e in record.schedule if e.call is None or not record.requests[e.call].poll)
    return {
        "url": spec.url,
        "ready": app.ready,
        "start": app.start and shlex.split(app.start),
        "env": app.env,
        "csp": spec.csp and {"policy": spec.csp, "everywhere": spec.csp_everywhere},
        "cookies": [cookie | {"expires": 2**32 if "expires" in cookie else -1} for cookie in earlier_cookies("")],
        "warmUpMs": spec.but(programs=record.programs).first_step_ms,
        "lastsMs": max(unpolled, default=0),
        "collector": subject.collector and subject.collector.model_dump(),
        "api": scenario.api,
        "steps": [step.model_dump(exclude_none=True) for step in scenario.steps],
        "uploads": {name: spec.backend.files[name] for name in scenario.uploads},
        "checks": sorted({place["where"]["name"] for place in places}) if only_checks else None,
        "programs": [
            each.model_dump(include={"lines", "call"}) | {"key": each.key}
            for each in record.programs
            if any(place["where"] == {"name": each.key} for place in places)
        ],
        "assertions": assertions,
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
