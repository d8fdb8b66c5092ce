"""One visit of a page: load it, act, wait for quiet, and read the outcome. Instruments hook into each stage."""

import base64
import copy
import json
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from compatctl.backend.api import MOST_CALLS
from compatctl.backend.clock import SOCKET_MESSAGE
from compatctl.backend.server import BLANK_PATH, Handler
from compatctl.browser.clock import RealClock, TrialClock, holds
from compatctl.browser.devtools.connection import CommandFailed
from compatctl.browser.devtools.questions import CHANNEL, Questions
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.virtual_clock import VirtualClock
from compatctl.browser.scripts import script_call
from compatctl.browser.suite.tab import SuiteTab
from compatctl.browser.tab import (
    BrowserGone,
    NeedsRealClock,
    PageCrashed,
    PageLog,
    PageReplaced,
    ScriptFailed,
    Tab,
    Unsupported,
    ask,
    ask_of_subject,
)
from compatctl.plan.spec import Order
from compatctl.plan.target import SuiteTest
from compatctl.records.calls import CallResult
from compatctl.records.trial import CONSOLE_FLOOD, Ending
from compatctl.trial.gestures import try_gestures
from compatctl.trial.hot_edit import try_hot_edit
from compatctl.trial.page_code import run_programs
from compatctl.trial.reading import (
    calls_of_service_worker,
    page_events,
    read_account,
    read_page,
    read_storage,
    refused_calls,
)
from compatctl.trial.resources import Resources
from compatctl.trial.setting import earlier_cookies, first_scripts, make_backend, virtual_clock
from compatctl.trial.settling import Settling
from compatctl.trial.steps import MissedStep, User

READY_TIMEOUT_MS = 20_000
SUBJECT_TIMEOUT_MS = 30_000
ANSWERS_TIMEOUT_MS = 5000
AWAITED_TIMEOUT_MS = 5000
BEACONS_TIMEOUT_MS = 500
MOST_LINES_PER_S = 150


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

    def on_response(self, request: web.Request, response: web.StreamResponse) -> None: ...
    async def before_load(self, visit: "Visit") -> None: ...
    async def before_steps(self, visit: "Visit") -> None: ...
    async def after_steps(self, visit: "Visit") -> None: ...
    async def after_quiet(self, visit: "Visit") -> None: ...

    async def at_end(self, visit: "Visit") -> None:
        """The page has been read, whether or not the visit completed."""


class Visit:
    def __init__(
        self,
        order: Order,
        resources: Resources,
        tab: Tab,
        origin: str,
        app: Handler,
        instruments: dict[str, Instrument],
    ) -> None:
        self.spec, self.tab, self.origin = order.spec, tab, origin
        self._virtual_clock = partial(virtual_clock, self.spec, tab, origin, resources.timers[self.spec.name.row])
        self.clock: TrialClock = RealClock() if self.spec.clock == "real" else self._virtual_clock()
        self._first_clock = self.clock
        self._materials = resources.materials
        self._has_probe = any(each.definition.probe for each in self.spec.subjects)
        self.backend = make_backend(self.spec, self.clock, app, resources.materials)
        self.backend.listeners = [instrument.on_response for instrument in instruments.values()]
        self.api = self.backend.transports.api
        self.user = User(tab, self.clock, self.backend.transports, self.spec.backend.files, self._go_to)
        self._settling = Settling(tab, self.clock, self.backend, is_virtual=self.spec.clock == "virtual")
        self.user.after_step = self._settling.after if self.spec.site else None
        self.user.declined_checks = [
            f"condition-{name}" for each in self.spec.libraries for name in each.definition.unsupported
        ]
        self._calls: dict[str, CallResult] = {}
        self._resources, self._instruments, self._photographs = resources, instruments, order.photograph
        # A browser has one clipboard, and on the real clock several tabs.
        self._owns_clipboard = self.spec.clock == "virtual"
        self._started: float | None = None
        self._read: dict[str, Any] = {}
        self._unmet: list[str] = []
        self._page: dict[str, str] = {}

    @property
    def seconds_running(self) -> float:
        return time.monotonic() - self._started if self._started else 0

    async def run(self) -> tuple[Ending, str]:
        ending: tuple[Ending, str] = "completed", ""
        try:
            try:
                await self._run_stages()
            except Unfinished as error:
                ending = error.ending, str(error)
            except (MissedStep, ScriptFailed, PageReplaced) as error:
                ending = "missed-step" if self.backend.document is not None else "harness-error", str(error)
            if self.spec.ends != "loaded" and not self._read:
                await self._read_page(is_complete=ending[0] == "completed")
            if ending[0] == "completed" and not self.spec.programs:
                await self._leave()
        except (ScriptFailed, PageReplaced, ValueError) as error:
            return ending if ending[0] != "completed" else ("crashed", f"the page could not be read: {error}")
        except PageCrashed as error:
            return "crashed", str(error)
        except NeedsRealClock as error:
            return "needs-real-clock", str(error)
        except Unsupported as error:
            return "unsupported", str(error)
        return ending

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
            await self.backend.site.close()

    @property
    def served_folders(self) -> list[Path]:
        """The app's static files, and the subject's at a CDN."""
        built, static = self._materials.build(self.spec.build).folder, self.spec.app.static
        return [*([built / static] if built and static else []), *(mount.folder for mount in self._materials.mounts)]

    def fields(self) -> dict[str, Any]:
        """Those of the trial's record that the visit knows."""
        counts = {"collector_hits": self.backend.collector_hits, "workers": self.tab.log.workers}
        log, api = self.tab.log, self.api
        limits = {
            *log.limits,
            *[f"{MOST_CALLS} calls"] * api.is_flooded,
            *[CONSOLE_FLOOD] * (log.lines > MOST_LINES_PER_S * self.spec.timeout_s and not self._read),
        }
        return {
            "page": (self._page and self._page | page_events(log, self.origin + BLANK_PATH)) or None,
            "is_first_visit": self.spec.visit == "first",
            "input_cpu_ms": self.user.input_cpu_ms,
            "other_calls": [*api.other_calls, *calls_of_service_worker(log, self.backend)],
            "unanswered": self.backend.site.unanswered if self.backend.site else (),
            "glances": self._settling.glances,
            "uncompared_requests": max(
                0, self.backend.requests - sum(c.method != SOCKET_MESSAGE for c in (*api.requests(), *api.other_calls))
            ),
            "refused_calls": refused_calls(log, self.backend.refused),
            "limits": sorted(limits),
            "slip_ms": round(self._first_clock.slip_ms, 1),
            "browser": self.tab.browser,
            "origin": self.origin,
            "server": self.api.world.state,
            "requests": self.api.requests(),
            "schedule": self.api.schedule(),
            "errors": list(log.errors),
            "checks": self.user.checks,
            "programs": self.spec.programs if self.spec.subject else (),
            "calls": self._calls,
            "refused": self.backend.refused,
            "conditions_unmet": self._unmet,
            "activity": self._read.get("activity", {}) | counts,
            "measured": {name: each.reading for name, each in self._instruments.items() if each.reading is not None},
        } | {name: value for name, value in self._read.items() if name != "activity"}

    async def step_away(self) -> None:
        await self.clock.navigate(partial(self.tab.open, self.origin + BLANK_PATH))

    async def load(self, go: Callable[[], Awaitable[None]] | None = None) -> None:
        await self.clock.navigate(go or partial(self.tab.open, self.origin + self.spec.url))
        ready = self.spec.app.ready
        if not await self.clock.poll(partial(ask, self.tab, "exists", ready), READY_TIMEOUT_MS, patient=True):
            raise Unfinished("boot-failed", f"{ready} did not appear in {READY_TIMEOUT_MS // 1000} s")
        await ask(self.tab, "forgetLoading")

    async def _go_to(self, url: str | None) -> None:
        if url is None:
            await self.load(self.tab.reload)
        elif (self.origin + url).partition("#")[0] == (await ask(self.tab, "place", None))["address"].partition("#")[0]:
            await self.tab.observe(f"location.assign({json.dumps(url)})" if "#" in url else "0")
            await (self.clock.acted() if "#" in url else self.load(self.tab.reload))
        else:
            await self.load(partial(self.tab.open, self.origin + url))
        await self._await_subject()

    async def await_start(self) -> None:
        clock, conditions = self.clock, self.spec.conditions
        if not conditions.cold_start:
            await self._await_subject()
            await clock.sleep_until(clock.now() + self.spec.first_step_ms)
        await self._await_answers()
        if self.spec.site:
            await self._settling.after(None)
            await holds(partial(ask, self.tab, "forgetLoading"))
        if conditions.hidden:
            await self.tab.hide()
            if not await clock.poll(partial(self.tab.evaluate, "document.hidden"), 2000, patient=True):
                self._unmet.append("the tab did not become hidden")
        if conditions.cold_start and self.spec.subject and await ask_of_subject(self.tab, "state") != "starting":
            self._unmet.append("the subject was ready before the first step")
        await self._before_steps()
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
            return await self._settling.settle()
        raise Unfinished("unsettled", f"the page or its requests kept changing for {clock.longest_ending_ms // 1000} s")

    async def _before_steps(self) -> None:
        for instrument in self._instruments.values():
            await instrument.before_steps(self)

    async def _run_stages(self) -> None:
        spec, instruments = self.spec, self._instruments.values()
        shared_model = await self._share_model()
        async with self._resources.turn_to_load(spec.clock):
            self._started = time.monotonic()
            if spec.site and isinstance(self.clock, VirtualClock):
                await self.tab.leave(self.origin + BLANK_PATH)
                await self.clock.run_ahead(spec.timeout_s)
            date_ms = await self.tab.date_ms(self.origin + BLANK_PATH) if spec.site else 0
            more = (each.first_script(self) for each in instruments)
            scripts = first_scripts(spec, self._materials, more, date_ms, shared_model)
            await self.tab.prepare(self.origin + BLANK_PATH, scripts, earlier_cookies(self.origin))
            if spec.site and spec.site.test:
                await self._run_test(spec.site.test)
                return
            if spec.visit != "usual" and spec.driver == "devtools":
                await self.tab.finish(script_call("storage", "plantDatabases"))
            if spec.visit == "first" and isinstance(self.tab, DevtoolsTab):
                self.user.cpu_meter = self.tab.cpu_ms
                if self._owns_clipboard:
                    await self.tab.allow_clipboard()
                    await self.tab.finish("navigator.clipboard.writeText('copied earlier')")
            if spec.conditions.cpu_slowdown > 1:
                await self._throttle(spec.conditions.cpu_slowdown)
            for instrument in instruments:
                await instrument.before_load(self)
            await self.load()
        if spec.ends == "loaded":
            return
        if spec.app.hot_edit and (server := self._resources.dev_server(spec.build)):
            await self._await_subject()
            self.user.checks.append(
                await try_hot_edit(server, spec.app.hot_edit, self.tab, self.clock, self.await_quiet)
            )
        await self.await_start()
        await self.user.perform(spec.steps)
        if spec.visit == "second":
            await self._visit_again()
        for instrument in instruments:
            await instrument.after_steps(self)
        if spec.conditions.cold_start:
            await self._await_subject()
        if spec.awaits:
            await self.clock.poll(partial(ask, self.tab, "exists", spec.awaits), AWAITED_TIMEOUT_MS, patient=True)
        if spec.ends == "quiet":
            await self.await_quiet()
            for instrument in instruments:
                await instrument.after_quiet(self)
            if spec.clock == "real":
                await self._run_out_timers()
        if spec.programs:
            await self._run_programs()

    async def _share_model(self) -> str:
        """Gives the page's script for it."""
        if not (self.spec.subject and self.spec.subject.shares_model and isinstance(self.tab, DevtoolsTab)):
            return ""
        host, is_virtual = self._resources.model_host, self.spec.clock == "virtual"
        status, self.tab.questions = await host.status(self.spec.subject), Questions(self.tab.send, host.answer)
        if not is_virtual:
            await self.tab.send("Runtime.addBinding", name=CHANNEL)
        return script_call("shared-model", "shareModel", CHANNEL, status, is_virtual)

    async def _run_test(self, test: SuiteTest) -> None:
        assert isinstance(self.tab, SuiteTab) and self.spec.site
        self.backend.document = b""  # A test may call the backend before it opens a page.
        if failure := await self.tab.run(test, self.origin, self.spec.site.target.date_ms):
            raise MissedStep(failure)
        await self._settling.settle()
        await self._read_page(is_complete=True)
        self._read["screens"] = None  # A test keeps to no times.

    async def _run_programs(self) -> None:
        async def load_again() -> None:
            await self.load()
            await self._await_subject()
            await self.clock.sleep_until(self.clock.now() + self.spec.first_step_ms)
            await self._before_steps()

        await self._read_page(is_complete=True)  # They leave it in no state to be read.
        log, self.tab.log = self.tab.log, PageLog()
        try:
            self._calls = await run_programs(self.tab, self.spec.programs, load_again)
            await self.tab.leave(self.origin + BLANK_PATH)
        finally:
            # Each program has recorded its own errors. Pop-ups are kept, since a tab with one is not used again.
            log.events["popups"], self.tab.log = self.tab.log.events["popups"], log

    async def _visit_again(self) -> None:
        """An app may greet a returning user with another page, so a step that cannot be taken is only compared."""
        await self.await_quiet()
        if isinstance(self.tab, DevtoolsTab):
            await self.step_away()
            await self.load(self.tab.go_back)
            await self.await_quiet()
            back = await ask(self.tab, "onReturn")
            reasons = "".join(f" ({each})" for each in self.tab.log.events["not-cached"])
            how = "restored from the cache" if back["restored"] else f"loaded again{reasons}"
            self._page |= {"back": how, "after-back": back["text"]}
        await self.load(self.tab.reload)
        await self.await_quiet()
        self._page["after-reload"] = (await ask(self.tab, "onReturn"))["text"]
        self.api.start_over()
        await self.load(self.tab.reload)
        await self.await_start()
        try:
            await self.user.perform(self.spec.steps)
        except MissedStep as missed:
            self._page["second-visit"] = str(missed)

    async def _run_out_timers(self) -> None:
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
        await self._await_answers()
        await holds(partial(self.tab.observe, "__compatObserver.quiet()"))

    async def _await_answers(self) -> None:
        async def is_answered() -> bool:
            return self.api.open_calls == 0

        await self.clock.poll(is_answered, ANSWERS_TIMEOUT_MS)

    async def _leave(self) -> None:
        self.clock.stop()
        self.api.is_leaving = True
        expected = self.backend.requests
        await self.tab.leave(self.origin + BLANK_PATH)
        if isinstance(self.tab, DevtoolsTab):
            # A beacon outlives its page, so the page has no word of its arrival.
            expected += sum(self.origin.endswith(f"//{request.host}") for request in self.tab.traffic.unread) - 1

            async def have_arrived() -> bool:
                return self.backend.requests >= expected

            await RealClock().poll(have_arrived, BEACONS_TIMEOUT_MS)
        if self.spec.ends != "loaded":
            self._read["storage"] = await read_storage(self.tab, with_caches=self.spec.visit != "usual")

    async def _read_page(self, *, is_complete: bool) -> None:
        """Also after a visit that did not finish, while the page still answers."""
        spec, page = self.spec, await read_page(self.tab, self.clock.now() - (self.api.origin_ms or 0))
        activity, probe, config_read = await read_account(self.tab)
        activity |= {"loaded": activity["loaded"] or page["script_loaded"], "overlay": page["overlay"]}
        self._page |= page["page"]
        self._read = {name: page[name] for name in ("dom", "outside_root", "screen", "rendered", "screens")}
        self._read |= {"activity": activity, "probe": probe, "server": copy.deepcopy(self.api.world.state)}
        if spec.conditions.hidden and not page["hidden"]:
            self._unmet.append("the tab did not stay hidden")
        if spec.conditions.slow_bodies_ms and not self.api.slowed_bodies:
            self._unmet.append("no answer had a body to slow")
        config_held = probe.config_held if probe and probe.config_held is not None else config_read
        if spec.subject and spec.subject.config_varied and not config_held:
            self._unmet.append("the subject did not take the axis's config")
        if spec.reads_server_html:
            html = (self.backend.document or b"").decode(errors="replace")
            self._read["server_rendered"] = await ask(self.tab, "rendersRoot", html)
        if self._photographs or spec.visit == "first":
            with suppress(PageReplaced, CommandFailed):
                await ask(self.tab, "hideCaret")
                self._read["screenshot"] = base64.b64encode(await self.tab.screenshot()).decode()
        if spec.visit == "first" and spec.driver == "devtools" and is_complete:
            if self._owns_clipboard:
                self._page["clipboard"] = await self.tab.finish("navigator.clipboard.readText()")
            self._page |= await try_gestures(self.tab, self.clock)
        for instrument in self._instruments.values():
            await instrument.at_end(self)

    async def _await_subject(self) -> None:
        async def has_started() -> bool:
            return bool(await ask_of_subject(self.tab, "state") != "starting")

        if self._has_probe:
            await self.clock.poll(has_started, SUBJECT_TIMEOUT_MS, patient=True)

    async def _throttle(self, rate: float) -> None:
        spin = script_call("spin", "spin")
        before = await self.tab.evaluate(spin)
        await self.tab.command("Emulation.setCPUThrottlingRate", rate=rate)
        after = await self.tab.evaluate(spin)
        if after["ms"] < before["ms"] * (1 + rate) / 2:
            self._unmet.append(f"the CPU was not {rate:g} times slower")
