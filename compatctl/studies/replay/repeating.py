"""Repeats a pair twice: as it was run, to judge it, and on the real clock, to trace it and to show it."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from playwright.async_api import Error

from compatctl.judge.group import GroupJudge
from compatctl.matrix.draws import Latencies
from compatctl.matrix.trials import Trial, setup_of
from compatctl.records.plan import Plan
from compatctl.studies.replay.answers import AnswerKeepingVisit
from compatctl.studies.replay.finding import Judged
from compatctl.studies.replay.latencies import RecordedLatencies
from compatctl.trial.materials import Materials
from compatctl.trial.playwright_tab import PlaywrightTab
from compatctl.trial.rig import Rig
from compatctl.trial.station import Station
from compatctl.trial.visit import Visit

HEADED_PAUSE_S = 3


class _Repeater(Station):
    def __init__(self, rig: Rig, visit_type: type[Visit], recorded: Judged) -> None:
        super().__init__(rig, visit_type)
        self._recorded = recorded

    def latencies(self, trial: Trial) -> Latencies:
        # Both controls get the first one's: on the real clock their records differ by a few ms.
        own = trial.id if trial.with_subject else self._recorded.control.id
        if (record := self._recorded.records.get(own)) is None:
            return super().latencies(trial)
        name = trial.row.scenario
        return RecordedLatencies(name, self.rig.plan.scenarios[name].definition, trial.seed, record)


async def repeat(plan: Plan, materials: Materials, recorded: Judged) -> Judged:
    """Makes attempts as a run does, but the record counts as a first sighting."""
    group, pair = recorded.group, recorded.pair
    # The other boot checks rest on the plain boot.
    pairs = dict.fromkeys((group.pairs[0], pair) if group.kind == "boot" else (pair,))
    server_import = next(filter(None, (build.record.server_import for build in materials.builds)), None)
    judge = GroupJudge(plan, replace(group, pairs=tuple(pairs)), (), server_import)
    async with Rig(plan, materials) as rig, _Repeater(rig, AnswerKeepingVisit, recorded) as station:
        while (wanted := judge.next_trials())[1]:
            for trial in wanted[1]:
                judge.add(await station.run(trial, group.id, wanted[0], fresh=True, photograph=True))
            if recorded.names and recorded.names == Judged.by(judge, pair).names:
                break
    return Judged.by(judge, pair)


async def trace(plan: Plan, materials: Materials, recorded: Judged, files: dict[Trial, Path], *, headed: bool) -> str:
    """Returns why a trace is missing, if one is."""

    class TracedVisit(Visit):
        async def prepare(self) -> None:
            await super().prepare()
            assert isinstance(self.tab, PlaywrightTab)
            with suppress(Error):
                await self.tab.context.tracing.start(title=self.trial.id, screenshots=True, snapshots=True)

        async def photograph(self) -> None:
            await super().photograph()
            assert isinstance(self.tab, PlaywrightTab)
            with suppress(Error):
                await self.tab.context.tracing.stop(path=files[self.trial])
            if headed:
                await asyncio.sleep(HEADED_PAUSE_S)

    problem = ""
    async with Rig(plan, materials, headed=headed) as rig, _Repeater(rig, TracedVisit, recorded) as station:
        for trial, file in files.items():
            setup = setup_of(plan, trial)
            shown = replace(setup, clock="real", conditions=setup.conditions.model_copy(update={"hidden": False}))
            record = await station.run(trial, recorded.group.id, fresh=True, photograph=True, setup=shown)
            if not file.exists():
                problem = f"There is no {file.name}: {record.detail or 'the browser cannot be traced'}."
    return problem
