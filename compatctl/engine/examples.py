"""Runs a cause's code in a plain page, without the subject and with it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from compatctl.definitions.step import Step
from compatctl.engine.turns import Task
from compatctl.judge.comparer import compare, keys_of
from compatctl.judge.facets.checks import is_uncaught
from compatctl.judge.impact import OF_A_REQUEST
from compatctl.judge.keys import Sides
from compatctl.plan.spec import EMPTY_PAGE, LATE_PATCH_MS, Comparison, Order, TrialSpec
from compatctl.programs.examples import Example
from compatctl.programs.page import ways_to_add_elements
from compatctl.records.summary import Difference

_MODULE = "example.js"
_IS_LEFT_UNCAUGHT = re.compile(r"is (uncaught|unhandled)")


class Shown(NamedTuple):
    code: str
    line: str
    """Where in the subject the error that it shows came from."""
    errors: tuple[str, ...]
    """Each error that it brings, by what that is sought as."""


def tried(comparison: Comparison, example: Example, cause: Sequence[Difference]) -> Task[Shown | None]:
    """Gives nothing if the code shows no difference."""
    first, second, own = (_in_a_plain_page(spec, example) for spec in comparison.specs)
    plain = replace(comparison, baselines=(first, second), candidate=own, promise="transparent")
    records = yield [Order(spec=each, may_run_apart=True) for each in (first, own)]
    shown: list[Difference] = []
    for controls in (1, 2):  # The second shows whether the code gives something else each time.
        if any(each.ending != "completed" for each in records):
            return None
        sides = Sides(plain, records, controls)
        found = [each.difference for each in compare(sides, keys_of(sides), lambda _: False).findings]
        if not (shown := [each for each in found if _counts(each, cause)]):
            return None
        if controls == 1:
            records[1:1] = yield [Order(spec=second, may_run_apart=True)]
    is_of_a_request = cause[0].change in OF_A_REQUEST
    best = min(shown, key=lambda each: ((each.facet == "request") != is_of_a_request, each.change != cause[0].change))
    lines = records[-1].measured.get("before", {})
    line = next((line for message, line in lines.items() if best.facet == "error" and message[:60] in best.subject), "")
    return Shown(example.printed(best), str(line), tuple(each.sought_as for each in found if each.facet == "error"))


def tried_beside_an_element(
    comparison: Comparison, example: Example, cause: Sequence[Difference]
) -> Task[Shown | None]:
    """Finds by halves the element that a call among all of them needs."""
    suspects = ways_to_add_elements()
    while half := suspects[: len(suspects) // 2]:
        suspects = half if (yield from tried(comparison, example.beside(half), cause)) else suspects[len(half) :]
    return (yield from tried(comparison, example.beside(suspects), cause))


def _counts(found: Difference, cause: Sequence[Difference]) -> bool:
    """Not an error or a call that the subject makes on every page, whatever the code."""
    if found.facet == "error":
        is_the_causes = any(found.subject[:40] in each.subject for each in cause)
        return is_the_causes or found.locator.startswith("csp")
    if is_uncaught(found):  # The code may also meet another fault.
        return any(
            each.facet == "error" or is_uncaught(each) or _IS_LEFT_UNCAUGHT.search(each.subject) for each in cause
        )
    if cause[0].change == "headers" and found.change == "body":  # That is another fault, which hides the headers.
        return False
    return found.facet == "check" or (found.facet == "request" and found.locator != "outside")


def _in_a_plain_page(spec: TrialSpec, example: Example) -> TrialSpec:
    steps = (*[Step(goto=EMPTY_PAGE)] * example.starts_the_library, Step(run_checks=_MODULE))
    scenario = spec.backend.scenario.model_copy(update={"steps": steps, "files": (_MODULE,)})
    return spec.but(
        backend=spec.backend.but(scenario=scenario, files={_MODULE: example.module}),
        steps=steps,
        ends="acted",
        csp=example.policy,
        warm_up_ms=max(spec.warm_up_ms, LATE_PATCH_MS) if spec.subject else 0,
        instruments={"before": {"code": example.first_script}},
    )
