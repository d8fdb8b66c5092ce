"""Runs each cell with its answers in order, then under every seed's order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from compatctl.builders.apps import build_app
from compatctl.builders.builder import Builder, ignore_log
from compatctl.errors import UsageError, require_known
from compatctl.judge.facts import why_inactive
from compatctl.judge.witnesses import ends_alike, overtakings, witnesses
from compatctl.matrix.draws import Latencies
from compatctl.matrix.subject import CONTROL
from compatctl.matrix.trials import Trial
from compatctl.records.plan import Plan, Row
from compatctl.records.trial import TrialRecord
from compatctl.run.building import build_materials
from compatctl.run.planning import Prepared
from compatctl.studies.explore.findings import Exploration, ExploredCell, TriedOrder
from compatctl.studies.explore.orders import Order, OrderedLatencies, draw_order, sends_of, with_delays
from compatctl.studies.replay.answers import AnswerKeepingVisit, kept_answers
from compatctl.studies.replay.event_loop import run_stoppably
from compatctl.trial.materials import BuiltApp, Materials
from compatctl.trial.rig import Rig
from compatctl.trial.station import Station


@dataclass(frozen=True)
class Settings:
    delay_ms: tuple[int, int]
    reorder: bool
    routes: tuple[str, ...]
    """Empty for all."""
    with_subject: bool


def explore(prepared: Prepared, builder: Builder, settings: Settings, say: Callable[[str], None]) -> Exploration:
    plan = prepared.plan
    names = dict.fromkeys(row.scenario for row in plan.selection.rows)
    offered = {
        name: [key for key, route in plan.scenarios[name].definition.routes.items() if not route.stream]
        for name in names
    }
    for route in settings.routes:
        require_known(route, {key for keys in offered.values() for key in keys}, "route", "--routes")
    routes = {name: [key for key in keys if key in (settings.routes or keys)] for name, keys in offered.items()}
    scenarios = {
        name: planned.model_copy(
            update={"definition": with_delays(planned.definition, routes[name], settings.delay_ms)}
        )
        for name, planned in plan.scenarios.items()
        if name in routes
    }
    plan = plan.model_copy(update={"scenarios": scenarios})
    materials = _materials(prepared, builder, settings, say)

    async def explore_rows() -> list[ExploredCell]:
        cells: list[ExploredCell] = []
        async with Rig(plan, materials) as rig, _Explorer(rig, settings) as explorer:
            for row in plan.selection.rows:
                say(f"Exploring {row.app}/{row.layer}/{row.scenario} on {plan.selection.seeds} seeds")
                cells += await explorer.explore(row, routes[row.scenario])
        return cells

    return Exploration(
        subject=plan.subject_info if settings.with_subject else None,
        delay_ms=settings.delay_ms,
        reorder=settings.reorder,
        cells=tuple(run_stoppably(explore_rows())),
    )


def _materials(prepared: Prepared, builder: Builder, settings: Settings, say: Callable[[str], None]) -> Materials:
    apps = dict.fromkeys(row.app for row in prepared.plan.selection.rows)
    if settings.with_subject:
        return build_materials(prepared, apps, builder, say)
    builds = []
    for app in apps:
        built = build_app(prepared.catalog.apps[app], prepared.plan.apps[app].info, None, builder, ignore_log)
        if built.folder is None:
            raise UsageError(f"{app} did not build. {built.record.log}")
        builds.append(BuiltApp(record=built.record, folder=built.folder))
    return Materials(builds=tuple(builds), subject=prepared.subject.folder, packages=None)


class _Explorer(Station):
    def __init__(self, rig: Rig, settings: Settings) -> None:
        super().__init__(rig, AnswerKeepingVisit)
        self._settings = settings
        self._routes: Sequence[str] = ()
        self._order = self._in_order = Order(sum(settings.delay_ms) // 2, {})

    def latencies(self, trial: Trial) -> Latencies:
        name = trial.row.scenario
        return OrderedLatencies(name, self.rig.plan.scenarios[name].definition, self._routes, self._order)

    async def explore(self, row: Row, routes: Sequence[str]) -> list[ExploredCell]:
        selection, self._routes = self.rig.plan.selection, routes
        control = Trial(row, CONTROL, selection.seed_start)
        if not routes:
            return [ExploredCell(id=control.cell, routes=(), unjudged="the scenario has no route to delay")]
        without = await self._under(control, self._in_order)
        modes = (CONTROL, *selection.modes) if self._settings.with_subject else (CONTROL,)
        return [await self._cell(replace(control, mode=mode), without) for mode in modes]

    async def _cell(self, trial: Trial, control: TrialRecord) -> ExploredCell:
        plan, settings = self.rig.plan, self._settings
        cell = ExploredCell(id=trial.cell, routes=tuple(self._routes))
        in_order = await self._under(trial, self._in_order) if trial.with_subject else control
        again = await self._under(trial, self._in_order)
        problem = _problem(plan, trial, control, in_order) or _problem(plan, trial, control, again)
        if problem or not ends_alike(in_order, again):
            return cell.model_copy(
                update={"unjudged": problem or "two runs with the answers in order ended differently"}
            )
        sends = sends_of(in_order, self._routes) if settings.reorder else []
        orders = []
        for seed in plan.selection.seed_range:
            record = await self._under(replace(trial, seed=seed), draw_order(seed, settings.delay_ms, sends))
            problem = _problem(plan, trial, control, record)
            orders.append(TriedOrder(seed=seed, unjudged=problem) if problem else _judged(seed, record, in_order))
        return cell.model_copy(update={"orders": tuple(orders)})

    async def _under(self, trial: Trial, order: Order) -> TrialRecord:
        self._order = order
        record = await self.run(trial, "explore")
        return await self.run(trial, "explore", 2, fresh=True) if record.ending == "harness-error" else record


def _problem(plan: Plan, trial: Trial, control: TrialRecord, record: TrialRecord) -> str | None:
    if record.ending != "completed":
        return f"the trial did not complete ({record.ending}: {record.detail})"
    return why_inactive(plan, trial, control, record) if trial.with_subject else None


def _judged(seed: int, record: TrialRecord, in_order: TrialRecord) -> TriedOrder:
    answers = kept_answers(record)
    found = witnesses(record, {call: [answer.data for answer in given] for call, given in answers.items()}, in_order)
    return TriedOrder(
        seed=seed,
        reordered=bool(overtakings(record)),
        witnesses={witness.kind: witness.detail for witness in found},
        ended_differently=not ends_alike(record, in_order),
        answers=tuple(f"{event.at_ms:g} ms {event.what}" for event in record.schedule if event.kind == "answer"),
    )
