"""Runs a failed pair's trial again with parts of the subject undone, to find which of them make its differences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from compatctl.engine.examples import Shown, tried, tried_beside_an_element
from compatctl.engine.turns import Task, side_by_side
from compatctl.judge.faults import Sighting, by_fault, like_the_first
from compatctl.judge.group import GroupJudge
from compatctl.judge.known import impact_in
from compatctl.judge.results import GroupResult
from compatctl.judge.tracing import Members, trace
from compatctl.plan.spec import Order
from compatctl.plan.trials import Group, Trial
from compatctl.programs.choosing import programs_showing, with_their_page
from compatctl.programs.examples import Example, examples_of
from compatctl.programs.histories import AMONG_ELEMENTS
from compatctl.records.summary import Difference
from compatctl.records.trial import CauseRecord
from compatctl.values import JsonObject

MOST_PAIRS = 40
MOST_CAUSES_WITH_CODE, MOST_EXAMPLES_TRIED = 20, 4
_REPEATABLE = ("completed", "missed-step", "boot-failed")


def pairs_to_trace(results: Iterable[GroupResult]) -> Iterator[tuple[Group, Trial, set[str]]]:
    """Each with the differences that no earlier one has, by what they are sought as."""
    results = list(results)
    seen = {name for result in results for each in result.traced for name in each.members}
    room = MOST_PAIRS - sum(bool(result.traced) for result in results)
    for result in sorted(results, key=lambda each: each.group.kind != "matrix"):
        for pair in result.pairs:
            if room > 0 and (names := {found.sought_as for found, _ in pair.findings} - seen):
                seen, room = seen | names, room - 1
                yield result.group, pair.trial, names


class Tracing:
    def __init__(self, judge: GroupJudge, group: Group, trial: Trial, names: set[str]) -> None:
        self._judge, self._group, self._names = judge, group.id, names
        self._comparison = judge.as_run(next(each for each in judge.comparisons if each.name == trial))
        self._resolution = resolution = judge.resolution(self._comparison)
        self._sought = [each for each in resolution.differences + resolution.known if each.sought_as in names]
        self._readings: list[dict[str, Any]] = []

    def run(self) -> Task[CauseRecord]:
        spec, subject = self._comparison.candidate, self._resolution.subject
        record = CauseRecord(group=self._group, members=dict.fromkeys(sorted(self._names), ()))
        # A suite leaves no moment before its steps.
        if not (subject and subject.ending in _REPEATABLE and spec.subject and spec.driver != "suite"):
            return record
        shown = yield from self._left_with(())
        first = self._readings[0].get("restore", {})
        members = record.members | (yield from self._traced(shown, first.get("patched", [])))
        errors = {each.sought_as for each in self._sought if each.facet == "error" and not members[each.sought_as]}
        after_empty_reply = set[str]()
        if first.get("empty_replies") and errors & shown:
            after_empty_reply = (errors & shown) - (yield from self._left_with((), silences_collector=True))
        examples = yield from self._code(members)
        found = {
            "members": members,
            "lines": first.get("lines", {}) | {name: each.line for name, each in examples.items() if each.line},
            "code": {name: each.code for name, each in examples.items()},
            "brought_by": {error: name for name, each in examples.items() for error in each.errors},
            "after_empty_reply": tuple(sorted(after_empty_reply)),
            "trials": len(self._readings),
        }
        return record.model_copy(update=found)

    def _traced(self, shown: set[str], patched: Sequence[str]) -> Task[dict[str, Members]]:
        if not (shown and patched and (ended := shown - (yield from self._left_with(tuple(patched))))):
            return {}
        search = trace(ended, patched)
        try:
            members = next(search)
            while True:
                is_all = len(members) == len(patched)
                members = search.send(self._names - ended if is_all else (yield from self._left_with(members)))
        except StopIteration as done:
            return dict(done.value)

    def _left_with(self, members: Members, *, silences_collector: bool = False) -> Task[set[str]]:
        spec, subject = self._comparison.candidate, self._resolution.subject
        assert subject
        every = [program for record in self._judge.records_of([spec]) for program in record.programs]
        one_of_each = {each.name: each for each in reversed(self._sought)}.values()
        showing = {each.key: each for each in programs_showing(one_of_each, every)}
        programs = with_their_page([*showing.values()], every)
        checks = sorted({found.locator for found in self._sought if found.facet == "check"})
        # Without the other checks, the requests and the page differ from the control's whatever is put back.
        may_skip = checks and all(each.facet in ("check", "error") for each in self._sought)
        skipped = [check.name for check in subject.checks if may_skip and check.name not in checks]
        instruments: dict[str, JsonObject] = {
            "restore": {"members": list(members), "silences_collector": silences_collector},
            "sources": {"names": [] if self._readings else list(checks)},
        }
        spec = spec.but(programs=programs, skipped_checks=tuple(skipped), instruments=instruments)
        if silences_collector:  # Virtual time would wait for the answer.
            spec = spec.but(clock="real")
        (record,) = yield [Order(spec=spec, group=self._group)]
        self._readings.append(record.measured)
        if record.ending != "completed":  # It shows nothing, and so clears no member.
            return self._names
        return self._names & {found.sought_as for found in self._judge.differences_in(self._comparison, record)}

    def _code(self, members: dict[str, Members]) -> Task[dict[str, Shown]]:
        comparison = self._comparison
        if not comparison.scenario.runs_code:
            return {}
        sightings = [Sighting(each, impact_in(comparison, each), "", "", comparison.scenario) for each in self._sought]
        causes = islice(by_fault(sightings, members, {}).values(), MOST_CAUSES_WITH_CODE)
        found = yield from side_by_side([self._first_that_shows(like_the_first(own)) for own in causes])
        return {name: shown for each in found for name, shown in each.items()}

    def _first_that_shows(self, cause: Sequence[Difference]) -> Task[dict[str, Shown]]:
        backend, sources = self._comparison.candidate.backend, self._readings[0].get("sources", {})
        examples: dict[Example, Difference] = {}
        for found in cause:
            examples |= {
                e: found for e in examples_of(found, backend.scenario, backend.files, sources) if e not in examples
            }
        for example, found in islice(examples.items(), MOST_EXAMPLES_TRIED):
            if shown := (yield from tried(self._comparison, example, [found, *cause])):
                return {found.shown_as: shown}
        for example, found in islice(examples.items(), 1):
            if found.key == AMONG_ELEMENTS and (
                shown := (yield from tried_beside_an_element(self._comparison, example, [found, *cause]))
            ):
                return {found.shown_as: shown}
        return {}
