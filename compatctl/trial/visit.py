"""One visit of a page: its tab, clock, backend and user, and the waits that stages and instruments share."""

import json
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from compatctl.backend.server import BLANK_PATH, Handler
from compatctl.browser.clock import RealClock, TrialClock, holds
from compatctl.browser.devtools.questions import CHANNEL
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.virtual_clock import VirtualClock
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import (
    BrowserGone,
    PageCrashed,
    PageReplaced,
    Tab,
    ask,
    ask_of_subject,
)
from compatctl.definitions.step import Step
from compatctl.machine import stretched
from compatctl.masking.scenario import declared_secrets
from compatctl.plan.spec import EMPTY_PAGE, TrialSpec
from compatctl.plan.target import is_loopback
from compatctl.records.trial import Ending
from compatctl.trial.observing import Observing, Reading
from compatctl.trial.reading import Account, read_account
from compatctl.trial.resources import Resources
from compatctl.trial.setting import make_backend, virtual_clock
from compatctl.trial.settling import Settling
from compatctl.trial.steps import User
from compatctl.trial.tempo import tempo_of
from compatctl.trial.troubling import Troubling
from compatctl.trial.watching import Settled, Timed

READY_TIMEOUT_MS = 20_000
SUBJECT_TIMEOUT_MS = 30_000
ANSWERS_TIMEOUT_MS = 5000
SERVICE_WORKER_TIMEOUT_MS = 2000


class Unfinished(Exception):
    def __init__(self, ending: Ending, detail: str) -> None:
        super().__init__(detail)
        self.ending: Ending = ending


class Instrument:
    """Its settings are its constructor's arguments. Each hook is called on every instrument, in the spec's order."""

    reading: Mapping[str, Any] | None = None
    """Stored in the record, under the instrument's name."""

    def first_script(self, visit: "Visit") -> str:
        return ""

    def frames_script(self) -> str:
        """As `first_script`, and in each frame too."""
        return ""

    def on_response(self, request: web.Request, response: web.StreamResponse) -> None: ...
    async def before_load(self, visit: "Visit") -> None: ...
    async def before_steps(self, visit: "Visit") -> None: ...
    async def after_steps(self, visit: "Visit") -> None: ...
    async def after_quiet(self, visit: "Visit") -> None: ...
    async def after_programs(self, visit: "Visit") -> None: ...

    async def at_end(self, visit: "Visit") -> None:
        """The page has been read, whether or not the visit completed."""


class Visit:
    def __init__(
        self,
        spec: TrialSpec,
        resources: Resources,
        tab: Tab,
        origin: str,
        app: Handler,
        instruments: dict[str, Instrument],
    ) -> None:
        self.spec, self.tab, self.origin = spec, tab, origin
        timers = resources.timers.of(spec.name.row, spec.name.row.scenario)
        self._virtual_clock = partial(virtual_clock, self.spec, tab, origin, timers)
        self.clock: TrialClock = RealClock() if self.spec.clock == "real" else self._virtual_clock()
        self._first_clock = self.clock
        self.materials = resources.materials
        self._has_probe = any(each.definition.probe for each in self.spec.subjects)
        self.backend = make_backend(self.spec, self.clock, app, resources.materials)
        self.backend.listeners = [instrument.on_response for instrument in instruments.values()]
        self.api = self.backend.transports.api
        self.observing = Observing(tab, self.api, self.secrets)
        self.settling = Settling(
            tab, self.clock, self.backend, self._is_subject_busy, longer_by_ms=spec.waits_longer_ms
        )
        self.watcher: Timed | Settled = Timed(self.observing, self.api)
        if site := self.backend.site:
            reading: Reading = "text" if spec.backend.kind == "recording" else "step"
            self.watcher = Settled(self.observing, self.api, site.source, tab, self.clock, self.settle, reading)
        files, transports = spec.backend.files, self.backend.transports
        self.user = User(tab, self.clock, transports, files, self._navigate, self.watcher, tempo_of(spec))
        self.troubling: Troubling | None = None
        if spec.backend.schedule:
            self.troubling = Troubling(spec, self.user, self.clock, self.api, site, self.settle)
        self.user.declined_checks = [
            f"condition-{name}" for each in self.spec.libraries for name in each.definition.unsupported
        ] + list(spec.skipped_checks)
        self.instruments = instruments
        # A browser has one clipboard, and on the real clock several tabs.
        owns_clipboard = spec.clock == "virtual" and (origin.startswith("https:") or is_loopback(origin))
        # A real app's first visit takes no steps, so its flows answer for the clipboard.
        self.compares_clipboard = owns_clipboard and (spec.visit == "first" or spec.site is not None)
        self.last_account: Account | None = None
        self.server_ports: dict[str, int] = {}
        self.started: float | None = None
        self.unmet: list[str] = []
        """Conditions that were asked for and did not hold."""

    @property
    def seconds_running(self) -> float:
        return time.monotonic() - self.started if self.started else 0

    @property
    def slip_ms(self) -> float:
        """A real app's steps wait for the page, so they have no times to miss."""
        return 0 if self.spec.site else self._first_clock.slip_ms

    @property
    def served_folders(self) -> list[Path]:
        """The app's static files, and the subject's at a CDN."""
        built, static = self.materials.build(self.spec.build).folder, self.spec.app.static
        return [*([built / static] if built and static else []), *(mount.folder for mount in self.materials.mounts)]

    def secrets(self) -> list[str]:
        """Those that are known so far."""
        declared = declared_secrets(self.spec.backend.scenario) if self.spec.is_private else ()
        return sorted({*self.user.passwords, *declared, *(self.backend.site.secrets if self.backend.site else ())})

    async def settle(self) -> None:
        is_virtual = self.spec.clock == "virtual"
        # A probe tells when the subject holds a request.
        patience_ms = self.spec.patience_ms if is_virtual or not self.spec.is_probed else 0
        await self.settling.settle(is_virtual=is_virtual, patience_ms=patience_ms)
        if self.spec.subject:
            with suppress(PageReplaced):
                account = await read_account(self.tab)
                self.last_account = account if account[0]["loaded"] else self.last_account

    async def _is_subject_busy(self) -> bool:
        return self._has_probe and await holds(partial(ask_of_subject, self.tab, "isBusy"))

    async def stop(self) -> None:
        if isinstance(self.tab, DevtoolsTab) and self.tab.questions:
            self.tab.questions = None
            with suppress(BrowserGone, PageCrashed):
                self.tab.send("Runtime.removeBinding", name=CHANNEL)
        self._first_clock.stop()
        self.clock.stop()
        self.backend.transports.drop_connections()
        await self.backend.lab.close()
        if self.backend.site:
            await self.backend.site.source.close()

    async def step_away(self) -> None:
        await self.clock.navigate(partial(self.tab.open, self.origin + BLANK_PATH))

    async def open_empty_page(self) -> None:
        await self.clock.navigate(partial(self.tab.open, self.origin + EMPTY_PAGE))

    async def load(self, go: Callable[[], Awaitable[None]] | None = None) -> None:
        await self.clock.navigate(go or partial(self.tab.open, self.origin + self.spec.url))
        ready = self.spec.app.ready
        is_ready = partial(ask, self.tab, "exists", ready)
        if not await self.clock.poll(is_ready, stretched(READY_TIMEOUT_MS), patient=True):
            raise Unfinished("boot-failed", f"{ready} did not appear in {READY_TIMEOUT_MS // 1000} s")
        await holds(partial(ask, self.tab, "forgetLoading"))

    async def await_start(self) -> None:
        clock, conditions = self.clock, self.spec.conditions
        if not conditions.cold_start:
            await self.await_subject()
            await clock.sleep_until(clock.now() + self.spec.first_step_ms)
        await self.await_answers()
        if self.troubling:
            await self.troubling.loaded()
        await self.watcher.loaded()
        if self.spec.site:
            await holds(partial(ask, self.tab, "forgetLoading"))
        if conditions.hidden:
            await self.tab.hide()
            if not await clock.poll(partial(self.tab.evaluate, "document.hidden"), 2000, patient=True):
                self.unmet.append("the tab did not become hidden")
        if conditions.cold_start and self.spec.subject and await ask_of_subject(self.tab, "state") != "starting":
            self.unmet.append("the subject was ready before the first step")
        await self.before_steps()
        await self.observing.begin_step()
        clock.begin()
        self.api.begin()

    async def await_quiet(self) -> None:
        clock, api = self.clock, self.api
        last_change = clock.now()
        # Someone else's page may never rest, with a clock or a carousel on it.
        deadline = last_change + (clock.quiet_ms if self.spec.site else clock.longest_ending_ms)
        while clock.now() < deadline:
            quiet_at = max(last_change, api.last_activity_ms) + clock.quiet_ms
            if clock.now() < quiet_at or api.open_calls:
                await clock.sleep_until(max(quiet_at, clock.now() + 50))
                continue
            try:
                unchanged_ms = await self.tab.observe("__compatObserver.quiet()")
                is_busy = self._has_probe and await ask_of_subject(self.tab, "isBusy")
            except PageReplaced:
                unchanged_ms, is_busy = 0, False
            if unchanged_ms >= clock.quiet_ms - 1 and not is_busy:
                return None
            last_change = clock.now() - (0 if is_busy else round(unchanged_ms))
        if self.spec.site:
            return await self.settle()
        raise Unfinished("unsettled", f"the page or its requests kept changing for {clock.longest_ending_ms // 1000} s")

    async def await_subject(self) -> None:
        async def has_started() -> bool:
            return bool(await ask_of_subject(self.tab, "state") != "starting")

        if self._has_probe:
            await self.clock.poll(has_started, SUBJECT_TIMEOUT_MS, patient=True)
        # Checks are to pass through a service worker, if one of its public files is that.
        if self.spec.backend.scenario.runs_code and self.backend.public_files:
            is_in_control = partial(self.tab.evaluate, "Boolean(navigator.serviceWorker?.controller)")
            await self.clock.poll(is_in_control, SERVICE_WORKER_TIMEOUT_MS, patient=True)

    async def await_answers(self) -> None:
        async def is_answered() -> bool:
            return self.api.open_calls == 0

        await self.clock.poll(is_answered, ANSWERS_TIMEOUT_MS)

    async def before_steps(self) -> None:
        for instrument in self.instruments.values():
            await instrument.before_steps(self)

    async def run_out_timers(self) -> None:
        """Chromium skips through the time that the virtual clock would wait. Others wait it out on a first visit."""
        if self.spec.driver == "devtools":
            if self.spec.conditions.cpu_slowdown > 1:  # Throttling spins until time has passed, so it would never end.
                await self.tab.command("Emulation.setCPUThrottlingRate", rate=1)
            clock = self._virtual_clock()
            await clock.take_over(self.clock.now())
            self.clock = self.api.clock = clock
        elif self.spec.visit != "first" or self.spec.instruments:
            return
        await self.clock.sleep_until(self.clock.now() + VirtualClock.quiet_ms)
        await self.await_answers()
        await holds(partial(self.tab.observe, "__compatObserver.quiet()"))

    async def throttle(self, rate: float) -> None:
        spin = script_call("spin", "spin")
        before = await self.tab.evaluate(spin)
        await self.tab.command("Emulation.setCPUThrottlingRate", rate=rate)
        after = await self.tab.evaluate(spin)
        if after["ms"] < before["ms"] * (1 + rate) / 2:
            self.unmet.append(f"the CPU was not {rate:g} times slower")

    async def _navigate(self, step: Step) -> None:
        if step.goto == EMPTY_PAGE and self.spec.backend.scenario.runs_code:
            await self.open_empty_page()
            return
        if step.back:
            await self.clock.navigate(self.tab.go_back)
        elif (url := step.goto) is None:
            await self.load(self.tab.reload)
        elif (self.origin + url).partition("#")[0] == (await ask(self.tab, "place", None))["address"].partition("#")[0]:
            await self.tab.observe(f"location.assign({json.dumps(url)})" if "#" in url else "0")
            await (self.clock.acted() if "#" in url else self.load(self.tab.reload))
        else:
            await self.load(partial(self.tab.open, self.origin + url))
        await self.await_subject()
