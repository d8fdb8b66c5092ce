"""One visit of a page: load it, act, wait for quiet, and read the outcome."""

import base64
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import Any

from compatctl.backend.api import Api
from compatctl.backend.front import BLANK_PATH, Site
from compatctl.matrix.trials import Setup, Trial
from compatctl.records.plan import Plan
from compatctl.records.trial import Activity, Ending, PageError, ProbeReport
from compatctl.trial.clock import TrialClock
from compatctl.trial.scripts import script_call
from compatctl.trial.steps import User
from compatctl.trial.tab import PageReplaced, Tab, ask

READY_TIMEOUT_MS = 20_000
SUBJECT_TIMEOUT_MS = 30_000
FIRST_ANSWERS_TIMEOUT_MS = 5000
OVERLAY_TIMEOUT_MS = 5000


class Unfinished(Exception):
    def __init__(self, ending: Ending, detail: str) -> None:
        super().__init__(detail)
        self.ending: Ending = ending


class Visit:
    """Studies subclass this to do more before, between or after its stages."""

    def __init__(
        self,
        plan: Plan,
        trial: Trial,
        setup: Setup,
        tab: Tab,
        clock: TrialClock,
        api: Api,
        site: Site,
        origin: str,
        probe: str | None,
        cut_connections: Callable[[], Awaitable[None]],
    ) -> None:
        self.plan, self.trial, self.setup, self.origin = plan, trial, setup, origin
        self.tab, self.clock, self.api, self.site = tab, clock, api, site
        self.app = plan.apps[trial.row.app].definition
        self.user = User(tab, clock, api, cut_connections)
        self.seen: dict[str, Any] = {}
        """Fields of the trial's record."""
        self.started: float | None = None
        self._probe = probe
        self._unmet: list[str] = []

    async def run(self, loading: AbstractAsyncContextManager[object]) -> None:
        async with loading:
            self.started = time.monotonic()
            await self.prepare()
            await self.load()
        await self.await_start()
        await self.act()
        await self.await_quiet()

    async def prepare(self) -> None:
        await self.tab.prepare(self.origin + BLANK_PATH, self.init_script())
        conditions = self.setup.conditions
        if conditions.cpu_slowdown > 1:
            await self._throttle(conditions.cpu_slowdown)

    def init_script(self) -> str:
        subject, with_subject = self.plan.subject, self.trial.with_subject
        options = {
            "root": self.app.root,
            "screen": self.site.scenario.screen,
            "scriptTag": subject.script_tag,
            "globalName": subject.active_when and subject.active_when.global_name,
            "overlay": subject.devtools and subject.devtools.selector,
        }
        parts = [script_call("observer", "observe", options)]
        if with_subject:
            parts.append(script_call("config", "configure", subject.config_global, self.setup.config))
        if with_subject and self._probe:
            parts.append(f"(() => {{\n{self._probe}\n}})()")
        return "if (window === top) {\n" + ";\n".join(parts) + "\n}"

    async def load(self) -> None:
        await self.clock.open(self.origin + self.setup.url)
        is_ready = partial(ask, self.tab, "exists", self.app.ready)
        if not await self.clock.poll(is_ready, READY_TIMEOUT_MS, patient=True):
            raise Unfinished("boot-failed", f"{self.app.ready} did not appear in {READY_TIMEOUT_MS // 1000} s")

    async def await_start(self) -> None:
        clock, conditions = self.clock, self.setup.conditions
        if not conditions.cold_start:
            await self._await_subject()
            await clock.sleep_until(clock.now() + self.plan.subject.warm_up_ms)

        async def is_answered() -> bool:
            return self.api.open_calls == 0

        await clock.poll(is_answered, FIRST_ANSWERS_TIMEOUT_MS)
        if conditions.hidden:
            await self.tab.hide()
            if not await clock.poll(partial(self.tab.evaluate, "document.hidden"), 2000, patient=True):
                self._unmet.append("the tab did not become hidden")
        if conditions.cold_start and self.trial.with_subject and await ask(self.tab, "subjectState") != "starting":
            self._unmet.append("the subject was ready before the first step")
        await ask(self.tab, "watchChanges")
        clock.begin()
        self.api.begin()

    async def act(self) -> None:
        await self.user.perform(self.site.scenario.steps)
        if self.setup.conditions.cold_start:
            await self._await_subject()
        if self.trial.boot_check == "devtools" and (devtools := self.plan.subject.devtools):
            await self.clock.poll(partial(ask, self.tab, "exists", devtools.selector), OVERLAY_TIMEOUT_MS, patient=True)

    async def await_quiet(self) -> None:
        clock, api = self.clock, self.api
        last_change = clock.now()
        deadline = last_change + clock.longest_ending_ms
        while clock.now() < deadline:
            quiet_at = max(last_change, api.last_activity_ms) + clock.quiet_ms
            if clock.now() < quiet_at or api.open_calls:
                await clock.sleep_until(max(quiet_at, clock.now() + 50))
                continue
            try:
                unchanged_ms, is_busy = json.loads(await self.tab.evaluate("__compat.quiet()"))
            except PageReplaced:
                unchanged_ms, is_busy = 0, False
            if unchanged_ms >= clock.quiet_ms - 1 and not is_busy:
                return
            last_change = clock.now() - (0 if is_busy else round(unchanged_ms))
        raise Unfinished("unsettled", f"the page or its requests kept changing for {clock.longest_ending_ms // 1000} s")

    async def read(self) -> None:
        """Also called after a visit that did not finish, while the page still answers."""
        page = await ask(self.tab, "read")
        for violation in page["violations"]:
            self.tab.log.add(PageError.model_validate(violation))
        probe = ProbeReport.model_validate(page["probe"]) if page["probe"] else None
        self.seen |= {name: page[name] for name in ("dom", "outside_root", "screen")}
        self.seen |= {"probe": probe, "activity": Activity(**page["activity"])}
        if self.setup.conditions.hidden and not page["hidden"]:
            self._unmet.append("the tab did not stay hidden")
        if self.setup.conditions.slow_bodies_ms and not self.api.slowed_bodies:
            self._unmet.append("no answer had a body to slow")
        config_held = probe.config_held if probe and probe.config_held is not None else page["config_read"]
        if self.setup.config_varied and not config_held:
            self._unmet.append("the subject did not take the axis's config")
        self.seen["conditions_unmet"] = tuple(self._unmet)
        if self.trial.boot_check == "boot" and self.app.server_rendered:
            html = (self.site.document or b"").decode(errors="replace")
            self.seen["server_rendered"] = await ask(self.tab, "rendersRoot", html)

    async def photograph(self) -> None:
        with suppress(PageReplaced):
            self.seen["screenshot"] = base64.b64encode(await self.tab.screenshot()).decode()

    async def _await_subject(self) -> None:
        async def has_started() -> bool:
            return bool(await ask(self.tab, "subjectState") != "starting")

        if self.trial.with_subject and self._probe:
            await self.clock.poll(has_started, SUBJECT_TIMEOUT_MS, patient=True)

    async def _throttle(self, rate: float) -> None:
        spin = script_call("spin", "spin")
        before = await self.tab.evaluate(spin)
        await self.tab.command("Emulation.setCPUThrottlingRate", rate=rate)
        after = await self.tab.evaluate(spin)
        if after["ms"] < before["ms"] * (1 + rate) / 2:
            self._unmet.append(f"the CPU was not {rate:g} times slower")
