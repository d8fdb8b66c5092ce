"""A tab with a server of its own. Runs one trial at a time, under a deadline, and always gives a record."""

import asyncio
import hashlib
import time
from contextlib import nullcontext, suppress
from typing import Any, Self
from urllib.parse import urlsplit

from compatctl.backend.api import Api
from compatctl.backend.app_server import AppServerError
from compatctl.backend.front import Front, Handler, Site, is_collector_call
from compatctl.backend.transports import Transports, is_api_call
from compatctl.errors import UsageError
from compatctl.matrix.axes import Conditions
from compatctl.matrix.draws import Latencies, draw
from compatctl.matrix.trials import Setup, Trial, setup_of
from compatctl.records.trial import Activity, Ending, TrialRecord
from compatctl.trial.browsers import BrowserMissing
from compatctl.trial.clock import RealClock, TrialClock
from compatctl.trial.devtools.connection import CommandFailed
from compatctl.trial.devtools.tab import DevtoolsTab
from compatctl.trial.devtools.traffic import PageRequest
from compatctl.trial.devtools.virtual_clock import JumpedTooFar, Pace, VirtualClock
from compatctl.trial.rig import Driver, Rig, SharedBrowser
from compatctl.trial.steps import MissedStep
from compatctl.trial.tab import BrowserGone, PageCrashed, PageReplaced, ScriptFailed, Tab, Unsupported
from compatctl.trial.visit import Unfinished, Visit

TRIALS_PER_TAB = 150
_HARNESS_FAULTS = (BrowserGone, CommandFailed, AppServerError, OSError, UsageError)


class Station:
    def __init__(self, rig: Rig, visit_type: type[Visit] = Visit) -> None:
        self.rig, self._visit_type = rig, visit_type
        self._front = Front(rig.mounts, rig.certificate.context)
        self._tab: Tab | None = None
        self._browser: SharedBrowser | None = None
        self._tab_use: tuple[Driver, str] | None = None
        self._tab_trials = 0

    async def __aenter__(self) -> Self:
        await self._front.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close_tab()
        await self._front.stop()

    async def run(
        self,
        trial: Trial,
        group: str,
        attempt: int = 1,
        *,
        fresh: bool = False,
        photograph: bool = False,
        setup: Setup | None = None,
    ) -> TrialRecord:
        setup = setup or setup_of(self.rig.plan, trial)
        started = time.time()
        fields = await self._outcome(trial, setup, fresh=fresh, photograph=photograph)
        fields["detail"] = fields.get("detail", "").encode(errors="replace").decode()
        timing = {"started": round(started, 3), "seconds": round(time.time() - started, 3)}
        identity = {"id": trial.id, "group": group, "attempt": attempt, "clock": setup.clock}
        return TrialRecord.model_validate(fields | timing | identity)

    async def close_tab(self) -> None:
        tab, browser, self._tab, self._browser = self._tab, self._browser, None, None
        if tab:
            await tab.close()
        if browser:
            await self.rig.return_browser(browser)

    def latencies(self, trial: Trial) -> Latencies:
        return Latencies(trial.row.scenario, self.rig.plan.scenarios[trial.row.scenario].definition, trial.seed)

    async def _outcome(self, trial: Trial, setup: Setup, *, fresh: bool, photograph: bool) -> dict[str, Any]:
        build = self.rig.materials.build(trial.row.app, trial.with_subject)
        if build.folder is None:
            ending = "build-failed" if build.record.failure == "build" else "harness-error"
            return {"ending": ending, "detail": "the app did not build"}
        # Each build has its own host, so that the HTTP cache can stay on without mixing them up.
        host = hashlib.sha256(f"{build.record.key}{setup.csp_everywhere}".encode()).hexdigest()[:8]
        origin = f"http://b{host}.app.localhost:{self._front.port}"
        is_reusable = setup.browser == "chromium" and setup.conditions == Conditions()
        try:
            async with self.rig.serve(build) as app:
                while True:
                    tab = await self._ready_tab(setup, fresh=fresh or not is_reusable)
                    with suppress(JumpedTooFar):
                        fields = await self._supervise(self._visit(trial, setup, tab, origin, app), photograph)
                        break
        except BrowserMissing as missing:
            fields = {"ending": "unsupported", "detail": f"{missing.name} is not installed"}
        except _HARNESS_FAULTS as error:
            fields = {"ending": "harness-error", "detail": str(error)}
        if fields["ending"] != "completed" or not is_reusable:
            await self.close_tab()
        return fields

    async def _ready_tab(self, setup: Setup, *, fresh: bool) -> Tab:
        use = Driver.of(setup), setup.clock
        is_spent = self._tab_trials >= TRIALS_PER_TAB or (self._browser is not None and self._browser.is_spent)
        if fresh or is_spent or use != self._tab_use:
            await self.close_tab()
        if self._tab is None or self._browser is None:
            self._browser = await self.rig.borrow_browser(use[0])
            self._tab = await self._browser.browser.new_tab(self._front.gate.port, self._front.direct_hosts)
            self._tab_use, self._tab_trials = use, 0
        self._tab_trials += 1
        self._browser.trials += 1
        return self._tab

    def _visit(self, trial: Trial, setup: Setup, tab: Tab, origin: str, app: Handler) -> Visit:
        plan = self.rig.plan
        planned, collector = plan.scenarios[trial.row.scenario], plan.subject.collector
        scenario = planned.definition
        clock: TrialClock = self._virtual_clock(trial, tab, origin) if setup.clock == "virtual" else RealClock(tab)
        api = Api(scenario, self.latencies(trial), clock, setup.conditions.slow_bodies_ms)
        transports = Transports(api, planned.files[scenario.graphql] if scenario.graphql else None)
        replies = (
            {path: self.rig.materials.subject / file for path, file in collector.replies.items()} if collector else {}
        )
        site = Site(
            scenario,
            planned.files,
            transports,
            app,
            collector.path if collector else None,
            replies,
            setup.csp,
            setup.csp_everywhere,
        )

        async def cut_connections() -> None:
            transports.drop_connections()
            if isinstance(clock, VirtualClock):
                await clock.went_offline()

        if isinstance(clock, VirtualClock):
            clock.on_worker_message = lambda: api.log("worker", "a worker's message")
        return self._visit_type(plan, trial, setup, tab, clock, api, site, origin, self.rig.probe, cut_connections)

    def _virtual_clock(self, trial: Trial, tab: Tab, origin: str) -> VirtualClock:
        assert isinstance(tab, DevtoolsTab)
        subject, scenario = self.rig.plan.subject, self.rig.plan.scenarios[trial.row.scenario].definition
        host, collector = urlsplit(origin).netloc, subject.collector.path if subject.collector else None

        def is_the_apps(request: PageRequest) -> bool:
            return request.host == host and not is_collector_call(collector, urlsplit(request.wire.target).path)

        def is_call(request: PageRequest) -> bool:
            return is_the_apps(request) and is_api_call(scenario, request.wire.method, request.wire.target)

        bounds = subject.worker_ms if trial.with_subject else None
        pace = Pace(
            step_ms=scenario.least_latency_ms,
            habits=self.rig.habits[trial.row],
            worker_ms=bounds and (lambda nth: draw(bounds, trial.seed, "worker", nth)),
        )
        return VirtualClock(tab, pace, is_call, is_the_apps)

    async def _supervise(self, visit: Visit, photograph: bool) -> dict[str, Any]:
        """The deadline closes the tab, since cancelling a call into Playwright is not allowed."""
        self._front.site = site = visit.site
        task = asyncio.create_task(self._ending(visit, photograph))
        timeout_s = self.rig.plan.selection.trial_timeout_s
        try:
            while not task.done():
                # Time spent waiting for its turn to load is not the page's.
                left_s = timeout_s - (time.monotonic() - visit.started if visit.started else 0)
                if left_s <= 0:
                    break
                await asyncio.wait([task], timeout=left_s)
            hung: Ending = "hung" if site.document is not None else "harness-error"
            ending, detail = task.result() if task.done() else (hung, f"it did not end within {timeout_s:g} s")
        finally:
            self._front.site = None
            if not task.done():
                await self.close_tab()
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
            visit.clock.stop()
            site.transports.drop_connections()
            await site.lab.close()
        if site.failures:
            raise site.failures[0]
        return _fields(visit) | {"ending": ending, "detail": detail}

    async def _ending(self, visit: Visit, photograph: bool) -> tuple[Ending, str]:
        ending: tuple[Ending, str] = "completed", ""
        try:
            try:
                await visit.run(self.rig.turn_to_load() if visit.setup.clock == "real" else nullcontext())
            except Unfinished as error:
                ending = error.ending, str(error)
            except (MissedStep, ScriptFailed, PageReplaced) as error:
                ending = "missed-step" if visit.site.document is not None else "harness-error", str(error)
            try:
                await visit.read()
            except (ScriptFailed, PageReplaced, ValueError) as error:
                return ending if ending[0] != "completed" else ("crashed", f"the page could not be read: {error}")
            if photograph:
                with suppress(CommandFailed):
                    await visit.photograph()
        except PageCrashed as error:
            return "crashed", str(error)
        except Unsupported as error:
            return "unsupported", str(error)
        return ending


def _fields(visit: Visit) -> dict[str, Any]:
    site, log = visit.site, visit.tab.log
    activity = visit.seen.get("activity", Activity())
    return visit.seen | {
        "slip_ms": round(visit.clock.slip_ms, 1),
        "browser": visit.tab.browser,
        "origin": visit.origin,
        "server": visit.api.world.state,
        "requests": visit.api.requests(),
        "schedule": visit.api.schedule(),
        "errors": log.errors,
        "checks": visit.user.checks,
        "refused": site.refused,
        "activity": activity.model_copy(update={"collector_hits": site.collector_hits, "workers": log.workers}),
    }
