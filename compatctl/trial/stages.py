"""Takes a visit through its stages: prepare the tab, load, act, wait for quiet, read the page and leave it."""

import time
from functools import partial

from compatctl.backend.server import BLANK_PATH
from compatctl.browser.clock import RealClock
from compatctl.browser.devtools.questions import CHANNEL, Questions
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.virtual_clock import VirtualClock
from compatctl.browser.scripts import script_call
from compatctl.browser.suite.tab import SuiteTab
from compatctl.browser.tab import (
    WINDOWS,
    NeedsRealClock,
    PageCrashed,
    PageLog,
    PageReplaced,
    ScriptFailed,
    Unsupported,
    ask,
)
from compatctl.plan.target import SuiteTest
from compatctl.records.trial import GAVE_UP, NO_PAGE, Ending
from compatctl.trial.hot_edit import try_hot_edit
from compatctl.trial.outcome import Outcome
from compatctl.trial.page_code import run_programs
from compatctl.trial.reading import read_storage
from compatctl.trial.resources import Resources
from compatctl.trial.setting import earlier_cookies, first_scripts, signed_in_cookies
from compatctl.trial.steps import MissedStep
from compatctl.trial.visit import Unfinished, Visit

AWAITED_TIMEOUT_MS = 5000
BEACONS_TIMEOUT_MS = 500


class Stages:
    def __init__(self, visit: Visit, outcome: Outcome, resources: Resources) -> None:
        self._visit, self._outcome, self._resources = visit, outcome, resources

    async def run(self) -> tuple[Ending, str]:
        visit = self._visit
        ending: tuple[Ending, str] = "completed", ""
        try:
            try:
                await self._run_stages()
            except Unfinished as error:
                ending = error.ending, str(error)
            except (MissedStep, ScriptFailed, PageReplaced) as error:
                ending = "missed-step" if visit.backend.document is not None else "harness-error", str(error)
            if visit.spec.driver == "suite":
                return ending
            if visit.spec.ends != "loaded" and not self._outcome.read:
                await self._outcome.read_page(is_complete=ending[0] == "completed")
            if ending[0] == "completed" and not visit.spec.programs:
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

    async def _run_stages(self) -> None:
        visit = self._visit
        spec, instruments = visit.spec, visit.instruments.values()
        shared_model = await self._share_model()
        async with self._resources.turn_to_load(spec.clock):
            visit.started = time.monotonic()
            await self._prepare_tab(shared_model)
            if spec.site and spec.site.test:
                await self._run_test(spec.site.test)
                return
            await self._set_conditions()
            for instrument in instruments:
                await instrument.before_load(visit)
            await visit.load()
        if spec.ends == "loaded":
            return
        if spec.app.hot_edit and (server := self._resources.dev_server(spec.build)):
            await visit.await_subject()
            visit.user.checks.append(
                await try_hot_edit(server, spec.app.hot_edit, visit.tab, visit.clock, visit.await_quiet)
            )
        await visit.await_start()
        await self._take_steps()
        if spec.visit == "second":
            await self._visit_again()
        for instrument in instruments:
            await instrument.after_steps(visit)
        if spec.conditions.cold_start:
            await visit.await_subject()
        if spec.awaits:
            await visit.clock.poll(partial(ask, visit.tab, "exists", spec.awaits), AWAITED_TIMEOUT_MS, patient=True)
        await visit.watcher.end()
        if spec.ends == "quiet":
            await visit.await_quiet()
            for instrument in instruments:
                await instrument.after_quiet(visit)
            if spec.clock == "real":
                await visit.run_out_timers()
        if spec.programs:
            await self._run_programs()

    async def _take_steps(self) -> None:
        """Where a bad network has left a step no element, the user gives up, and that is how the visit ends."""
        visit = self._visit
        try:
            await visit.user.perform(visit.spec.steps)
        except MissedStep:
            if not visit.api.is_disturbed:
                raise
            left = visit.spec.steps[visit.api.step - 1 :]
            self._outcome.page[GAVE_UP] = f"at step {visit.api.step}, {left[0]}"
            for step in left:
                visit.observing.skip(str(step))
        if visit.troubling:
            await visit.troubling.end()

    async def _prepare_tab(self, shared_model: str) -> None:
        visit, spec, blank = self._visit, self._visit.spec, self._visit.origin + BLANK_PATH
        if spec.site and isinstance(visit.clock, VirtualClock):
            await visit.tab.leave(blank)
            await visit.clock.run_ahead(spec.timeout_s)
        date_ms = await visit.tab.date_ms(blank) if spec.site else 0
        more = (each.first_script(visit) for each in visit.instruments.values())
        state = visit.backend.site.source.signed_in if visit.backend.site else None
        in_every_frame = (each.frames_script() for each in visit.instruments.values())
        scripts = first_scripts(spec, visit.materials, more, date_ms, shared_model, state, in_every_frame)
        await visit.tab.prepare(blank, scripts, [*earlier_cookies(visit.origin), *signed_in_cookies(state)])
        await visit.tab.resize(*WINDOWS[spec.backend.scenario.window])
        visit.tab.dismisses_confirms = bool(spec.site and spec.site.is_crawled)

    async def _set_conditions(self) -> None:
        visit, spec = self._visit, self._visit.spec
        if spec.visit != "usual" and spec.driver == "devtools":
            await visit.tab.finish(script_call("storage", "plantDatabases"))
        if spec.site and isinstance(visit.tab, DevtoolsTab):  # Or only a tab's first trial would fetch the subject.
            await visit.tab.send("Network.clearBrowserCache")
        if isinstance(visit.tab, DevtoolsTab) and visit.compares_clipboard:
            await visit.tab.allow_clipboard()
            await visit.tab.finish("navigator.clipboard.writeText('copied earlier')")
        if spec.conditions.cpu_slowdown > 1:
            await visit.throttle(spec.conditions.cpu_slowdown)

    async def _share_model(self) -> str:
        """Gives the page's script for it."""
        visit = self._visit
        if not (visit.spec.subject and visit.spec.subject.shares_model and isinstance(visit.tab, DevtoolsTab)):
            return ""
        host, is_virtual = self._resources.model_host, visit.spec.clock == "virtual"
        status, visit.tab.questions = await host.status(visit.spec.subject), Questions(visit.tab.send, host.answer)
        if not is_virtual:
            await visit.tab.send("Runtime.addBinding", name=CHANNEL)
        return script_call("shared-model", "shareModel", CHANNEL, status, is_virtual)

    async def _run_test(self, test: SuiteTest) -> None:
        visit, tab, site = self._visit, self._visit.tab, self._visit.backend.site
        assert isinstance(tab, SuiteTab) and visit.spec.site and site
        visit.backend.document = b""  # A test may call the backend before it opens a page.

        async def read() -> None:
            site.network.calm()
            await visit.settle()
            await self._outcome.read_page(is_complete=True)
            self._outcome.read["screens"] = None  # A test keeps to no times.
            await self._leave()
            visit.api.is_leaving = False

        for each in (*test.needs, test):
            site.source.turn_to(each.id)
            site.network.is_on = site.network.has_begun = each is test and visit.troubling is not None
            settings = {"origin": visit.origin, "origins": site.origins, "ports": visit.server_ports}
            settings |= {"seed": f"{visit.spec.site.random_seed} {each.id}"}
            files = visit.materials.sites[visit.spec.name.row.app]
            if failure := await tab.run(each, files, dict(settings), read if each is test else None):
                if not (visit.api.is_disturbed and self._outcome.read):
                    raise MissedStep(f"{'the test' if each is test else each.title} fails: {failure}")
                self._outcome.page[GAVE_UP] = "where the test fails"
        if not self._outcome.read:
            raise Unsupported(NO_PAGE)

    async def _run_programs(self) -> None:
        visit = self._visit

        async def load_again() -> None:
            await visit.load()
            await visit.await_subject()
            await visit.clock.sleep_until(visit.clock.now() + visit.spec.first_step_ms)
            await visit.before_steps()

        await self._outcome.read_page(is_complete=True)  # They leave it in no state to be read.
        log, visit.tab.log = visit.tab.log, PageLog()
        try:
            self._outcome.calls = await run_programs(visit.tab, visit.spec.programs, load_again, visit.open_empty_page)
            for instrument in visit.instruments.values():
                await instrument.after_programs(visit)
            await visit.tab.leave(visit.origin + BLANK_PATH)
        finally:
            # Each program has recorded its own errors. Pop-ups are kept, since a tab with one is not used again.
            log.has_lost_the_network |= visit.tab.log.has_lost_the_network
            log.events["popups"], visit.tab.log = visit.tab.log.events["popups"], log

    async def _visit_again(self) -> None:
        """An app may greet a returning user with another page, so a step that cannot be taken is only compared."""
        visit = self._visit
        await visit.await_quiet()
        if isinstance(visit.tab, DevtoolsTab):
            await visit.step_away()
            await visit.load(visit.tab.go_back)
            await visit.await_quiet()
            back = await ask(visit.tab, "onReturn")
            reasons = "".join(f" ({each})" for each in visit.tab.log.events["not-cached"])
            how = "restored from the cache" if back["restored"] else f"loaded again{reasons}"
            self._outcome.page |= {"back": how, "after-back": back["text"]}
        await visit.load(visit.tab.reload)
        await visit.await_quiet()
        self._outcome.page["after-reload"] = (await ask(visit.tab, "onReturn"))["text"]
        if visit.spec.site:  # Its only steps are those of its sign-in.
            return
        visit.api.start_over()
        await visit.load(visit.tab.reload)
        await visit.await_start()
        try:
            await visit.user.perform(visit.spec.steps)
        except MissedStep as missed:
            self._outcome.page["second-visit"] = str(missed)

    async def _leave(self) -> None:
        visit = self._visit
        visit.clock.stop()
        visit.api.is_leaving = True
        expected = visit.backend.requests
        await visit.tab.leave(visit.origin + BLANK_PATH)
        if isinstance(visit.tab, DevtoolsTab):
            # A beacon outlives its page, so the page has no word of its arrival.
            expected += sum(visit.origin.endswith(f"//{request.host}") for request in visit.tab.traffic.unread) - 1

            async def have_arrived() -> bool:
                return visit.backend.requests >= expected

            await RealClock().poll(have_arrived, BEACONS_TIMEOUT_MS)
        if visit.spec.ends != "loaded":
            self._outcome.read["storage"] = await read_storage(visit.tab, with_caches=visit.spec.visit != "usual")
