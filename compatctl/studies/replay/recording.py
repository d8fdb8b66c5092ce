"""recording.json: the backend's answers and the assertions, as an emitted test needs them."""

import shlex
from collections.abc import Iterator
from typing import Any

from compatctl.backend import graph
from compatctl.backend.world import NOT_FOUND
from compatctl.judge.normalise import HYDRATION_ATTRIBUTE
from compatctl.judge.oracle import listed_ending, what_is_wrong
from compatctl.matrix.trials import setup_of
from compatctl.records.plan import Plan, PlannedScenario
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.studies.replay.answers import kept_answers
from compatctl.studies.replay.finding import Judged
from compatctl.studies.replay.latencies import timings
from compatctl.studies.replay.timelines import check_of


def assertion_of(found: Difference, pair: Judged) -> dict[str, str] | None:
    """None for what a page beside its control cannot show: a failed build, and the boot checks' own findings."""
    facet, _, locator = found.name.partition(":")
    assertion = {"name": found.name, "facet": facet, "locator": locator}
    if facet == "check":
        check = check_of(found.name, [check.name for check in pair.control.checks + pair.subject.checks])
        return assertion | {"locator": check, "key": locator[len(check) + 1 :]} if check else None
    if facet == "request":
        routes = {call.route or "unrouted" for call in pair.control.requests + pair.subject.requests}
        route = max((name for name in routes if f"{locator}.".startswith(f"{name}.")), key=len, default=None)
        return assertion | {"locator": route, "key": locator[len(route) + 1 :]} if route else None
    return None if found.name in ("error:build", "error:server-import") else assertion


def recording(plan: Plan, pair: Judged, assertions: list[dict[str, str]]) -> dict[str, Any]:
    trial, subject = pair.pair.subject, plan.subject
    app, planned, setup = plan.apps[trial.row.app].definition, plan.scenarios[trial.row.scenario], setup_of(plan, trial)
    scenario, is_transparent = planned.definition, subject.modes[trial.mode].promise == "transparent"
    may_end_otherwise = not is_transparent and what_is_wrong(scenario, pair.control)
    endings = (scenario.oracle.right, *scenario.oracle.wrong) if scenario.oracle and may_end_otherwise else ()
    only_checks = all(assertion["facet"] == "check" for assertion in assertions)
    return {
        "url": setup.url,
        "ready": app.ready,
        "start": app.start and shlex.split(app.start),
        "env": app.env,
        "csp": setup.csp and {"policy": setup.csp, "everywhere": setup.csp_everywhere},
        "warmUpMs": subject.warm_up_ms,
        "collector": subject.collector and subject.collector.model_dump(),
        "api": scenario.api,
        "steps": [step.model_dump(exclude_none=True) for step in scenario.steps],
        "checks": sorted({assertion["locator"] for assertion in assertions}) if only_checks else None,
        "assertions": assertions,
        "transparent": is_transparent,
        "acceptedScreens": [] if listed_ending(scenario, pair.subject) else [e.screen for e in endings if e.screen],
        "ignoredAttributes": HYDRATION_ATTRIBUTE.pattern,
        # The control's come first: they are what an unharmed app is told.
        "exchanges": [each for record in (pair.control, pair.subject) for each in _exchanges(planned, record)],
    }


def _exchanges(planned: PlannedScenario, record: TrialRecord) -> Iterator[dict[str, Any]]:
    scenario, answers = planned.definition, kept_answers(record)
    for index, timing in timings(record).items():
        call, given = record.requests[index], answers.get(index, [])
        if scenario.graphql and call.method == "POST" and call.path == f"{scenario.api.rstrip('/')}/graphql":
            fields = iter(given)
            schema = planned.files[scenario.graphql]
            given = [graph.answer(schema, call.body, lambda _, left=fields: next(left, NOT_FOUND))]  # type: ignore[misc]
        route = scenario.routes.get(call.route or "")
        yield call.model_dump(include={"method", "path", "query", "body", "writes", "poll"}) | {
            "route": call.route or "unrouted",
            "stream": bool(route and route.stream and call.method != "MESSAGE"),
            "answers": [
                {"afterMs": wait_ms, "status": answer.status, "data": answer.data}
                for wait_ms, answer in zip(timing.waits_ms, given, strict=False)
            ],
        }
