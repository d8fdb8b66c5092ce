"""Runs each cell with its answers in order, then under every seed's order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from compatctl.definitions.scenario import LEAST_LATENCY_MS
from compatctl.definitions.subject import CONTROL
from compatctl.engine.planning import load_definitions
from compatctl.engine.session import Session
from compatctl.engine.turns import Task
from compatctl.errors import CutShort, UsageError, require_known
from compatctl.explore.findings import Exploration, ExploredCell, TriedOrder
from compatctl.explore.orders import draw_order, sends_of, with_delays
from compatctl.explore.witnesses import ends_alike, overtakings, witnesses
from compatctl.judge.facts import why_inactive
from compatctl.plan.latencies import Delays
from compatctl.plan.spec import Order, TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Trial
from compatctl.records.trial import TrialRecord
from compatctl.store.folder import RunFolder, default_folder, require_empty, write_atomically
from compatctl.store.journal import Journal

SEEDS = 30
LONGEST_DELAY_MS = 5000


def explore(session: Session, delay: str, routes: Sequence[str], *, reorder: bool) -> tuple[Exploration, Path]:
    """`routes` is empty for all. Also gives the file that holds the result."""
    options, delay_ms = session.options, _parse_delay(delay)
    with_subject = bool(options.subject or options.package)
    if not options.scenarios and not options.preset:
        raise UsageError(
            "Say what to explore: an app's address, or such as --apps plain-html --layers fetch --scenarios a."
        )
    if options.axis or options.boot_only or options.known:
        raise UsageError("explore takes no --axis, --boot-only or --known. Leave the flag out.")
    if (options.modes or options.model) and not with_subject:
        raise UsageError("--modes and --model are the subject's. Name one with --subject.")
    require_empty(options.out)
    definitions = load_definitions(options.sources)
    definitions = definitions if with_subject else replace(definitions, subject=None)
    plan = session.plan(
        definitions, options.but(seeds=options.seeds or SEEDS).select(definitions.catalog, definitions.definition)
    )
    modes = (CONTROL, *plan.selection.modes) if with_subject else (CONTROL,)
    specs = [
        spec_of(plan, Trial(row, mode, plan.selection.seed_start)) for row in plan.selection.rows for mode in modes
    ]
    for route in routes:
        require_known(route, {name for spec in specs for name in _routes(spec, ())}, "route", "--routes")
    for built in session.build(spec.build for spec in specs).builds:
        if built.folder is None and not with_subject:
            raise UsageError(f"{built.spec.app} did not build. {built.record.log}")
    out = options.out or default_folder("explore")
    out.mkdir(parents=True, exist_ok=True)
    journal, cells = Journal(RunFolder(out), plan), []
    for spec in specs:
        session.say(f"Exploring {spec.name.cell} on {plan.selection.seeds} seeds")
        cell = _Cell(session, journal, spec, _routes(spec, routes), delay_ms)
        cells.append(cell.explore(plan.selection.seed_range, reorder=reorder))
    subject = plan.subject_info if with_subject else None
    exploration = Exploration(subject=subject, delay_ms=delay_ms, reorder=reorder, cells=tuple(cells))
    write_atomically(out / "explore.json", exploration.model_dump_json(indent=1) + "\n")
    return exploration, out / "explore.json"


def _routes(spec: TrialSpec, wanted: Sequence[str]) -> list[str]:
    return [
        name for name, route in spec.backend.scenario.routes.items() if not route.stream and name in (wanted or [name])
    ]


def _parse_delay(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", text)
    if not match or not LEAST_LATENCY_MS <= int(match[1]) <= int(match[2] or match[1]) <= LONGEST_DELAY_MS:
        raise UsageError(
            f"--delay {text}: write LEAST-MOST in ms, from {LEAST_LATENCY_MS} to {LONGEST_DELAY_MS}, such as 100-1000."
        )
    return int(match[1]), int(match[2] or match[1])


@dataclass(frozen=True)
class _Cell:
    session: Session
    journal: Journal
    spec: TrialSpec
    routes: Sequence[str]
    delay_ms: tuple[int, int]

    def explore(self, seeds: range, *, reorder: bool) -> ExploredCell:
        spec, cell = self.spec, partial(ExploredCell, id=self.spec.name.cell, routes=tuple(self.routes))
        if not self.routes:
            return cell(unjudged="the scenario has no route to delay")
        in_turn = Delays(dict.fromkeys(self.routes, (sum(self.delay_ms) // 2,)))
        without = spec.but(name=replace(spec.name, mode=CONTROL), subjects=())
        control, in_order, again = self._run([(without, in_turn), (spec, in_turn), (spec, in_turn)])
        if problem := _problem(spec, control, in_order) or _problem(spec, control, again):
            return cell(unjudged=problem)
        if not ends_alike(in_order, again):
            return cell(unjudged="two runs with the answers in order ended differently")
        sends = sends_of(in_order, self.routes) if reorder else []
        records = self._run(
            [
                (spec.but(name=replace(spec.name, seed=s), seed=s), draw_order(s, self.delay_ms, self.routes, sends))
                for s in seeds
            ]
        )
        return cell(
            orders=tuple(
                _judged(s, _problem(spec, control, r), r, in_order) for s, r in zip(seeds, records, strict=True)
            )
        )

    def _run(self, orders: Sequence[tuple[TrialSpec, Delays]]) -> list[TrialRecord]:
        scenario = with_delays(self.spec.backend.scenario, self.routes, self.delay_ms)

        def task(spec: TrialSpec, delays: Delays) -> Task[TrialRecord]:
            spec = spec.but(backend=spec.backend.but(scenario=scenario, delays=delays), instruments={"answers": {}})
            [record] = yield [order := Order(spec=spec, group=spec.name.cell)]
            if record.ending == "harness-error":
                [record] = yield [order.but(attempt=2, fresh=True)]
            return record

        records = self.session.run_tasks((task(*each) for each in orders), self.journal.append)
        if len(records) < len(orders):
            raise CutShort("a trial's worker kept ending; is memory short?")
        return records


def _problem(spec: TrialSpec, control: TrialRecord, record: TrialRecord) -> str | None:
    if record.ending != "completed":
        return f"the trial did not complete ({record.ending}: {record.detail})"
    return why_inactive(spec, control, record)


def _judged(seed: int, problem: str | None, record: TrialRecord, in_order: TrialRecord) -> TriedOrder:
    if problem:
        return TriedOrder(seed=seed, unjudged=problem)
    by_call: Any = record.measured["answers"]["by_call"]
    found = witnesses(record, {call: [each["data"] for each in given] for call, given in enumerate(by_call)}, in_order)
    return TriedOrder(
        seed=seed,
        reordered=bool(overtakings(record)),
        witnesses={witness.kind: witness.detail for witness in found},
        ended_differently=not ends_alike(record, in_order),
        answers=tuple(f"{event.at_ms:g} ms {event.what}" for event in record.schedule if event.kind == "answer"),
    )
