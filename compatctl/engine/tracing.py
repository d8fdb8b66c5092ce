"""Runs a failed pair's trial again with patched members put back, to find which of them make its differences."""

from collections.abc import Iterable, Iterator
from typing import Any

from compatctl.engine.scheduler import Task
from compatctl.judge.differences import first_of_each
from compatctl.judge.group import GroupJudge
from compatctl.judge.results import GroupResult
from compatctl.judge.tracing import Members, trace
from compatctl.plan.spec import Order
from compatctl.plan.trials import Group, Trial
from compatctl.programs.choosing import programs_showing
from compatctl.records.trial import CauseRecord

MOST_PAIRS = 40
_REPEATABLE = ("completed", "missed-step")


def pairs_to_trace(results: Iterable[GroupResult]) -> Iterator[tuple[Group, Trial, set[str]]]:
    """Each with the names of the differences that no earlier one has."""
    results = list(results)
    seen = {name for result in results for name in result.traced}
    room = MOST_PAIRS - sum(bool(result.traced) for result in results)
    for result in sorted(results, key=lambda each: each.group.kind != "matrix"):
        for pair in result.pairs:
            if room > 0 and (names := {found.name for found, _ in pair.findings} - seen):
                seen, room = seen | names, room - 1
                yield result.group, pair.trial, names


def tracing(judge: GroupJudge, group: Group, trial: Trial, names: set[str]) -> Task[CauseRecord]:
    comparison = judge.as_run(next(each for each in judge.comparisons if each.name == trial))
    resolution, spec = judge.resolution(comparison), comparison.candidate
    patched, lines, made = list[str](), dict[str, str](), 0
    is_open = spec.subject and spec.driver != "suite"  # A suite leaves no moment before its steps.
    if not (resolution.attempt and resolution.subject and resolution.subject.ending in _REPEATABLE) or not is_open:
        return CauseRecord(group=group.id, members=dict.fromkeys(sorted(names), ()))
    shown_first = [found for found in first_of_each(resolution.differences + resolution.known) if found.name in names]
    every = [program for record in judge.records_of([spec]) for program in record.programs]
    programs = tuple({each.key: each for each in programs_showing(shown_first, every)}.values())
    checks = {found.locator for found in shown_first if found.facet == "check"}
    # Without the other checks, the requests and the page differ from the control's whatever is put back.
    may_skip = checks and all(name.startswith(("check:", "error:")) for name in names)
    skipped = [check.name for check in resolution.subject.checks if may_skip and check.name not in checks]
    spec = spec.but(programs=programs, skipped_checks=tuple(skipped))

    def left_with(members: Members) -> Task[set[str]]:
        nonlocal patched, made
        settings = {"members": list(members)}
        (record,) = yield [Order(spec=spec.but(instruments={"restore": settings}), group=group.id)]
        reading: dict[str, Any] = record.measured.get("restore", {})
        patched, made = patched or reading.get("patched", []), made + 1
        lines.update(reading.get("lines", {}))
        # A trial that was cut short shows nothing, and so clears no member.
        return (
            names & {found.name for found in judge.differences_in(comparison, record)}
            if record.ending == "completed"
            else names
        )

    traced: dict[str, Members] = {}
    shown = yield from left_with(())
    if shown and patched and (ended := shown - (yield from left_with(tuple(patched)))):
        search = trace(ended, patched)
        try:
            members = next(search)
            while True:
                members = search.send((yield from left_with(members)) if len(members) < len(patched) else names - ended)
        except StopIteration as done:
            traced = done.value
    found = {name: traced.get(name, ()) for name in sorted(names)}
    return CauseRecord(group=group.id, members=found, lines=lines, trials=made)
