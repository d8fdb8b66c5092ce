"""A tab with a server of its own. Runs one trial at a time, under a deadline, and always gives a record."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from compatctl.backend.app_server import AppServerError, DidNotStart
from compatctl.backend.server import TabServer
from compatctl.browser.devtools.connection import CommandFailed
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.virtual_clock import JumpedTooFar
from compatctl.browser.installed import BrowserMissing
from compatctl.browser.tab import BrowserGone, PageCrashed, Tab
from compatctl.definitions.axes import Conditions
from compatctl.errors import UsageError
from compatctl.machine import stretched
from compatctl.plan.spec import Order, TrialSpec
from compatctl.records.trial import Ending, TrialRecord
from compatctl.trial.instruments import INSTRUMENTS
from compatctl.trial.outcome import Outcome
from compatctl.trial.resources import Driver, Resources, SharedBrowser
from compatctl.trial.stages import Stages
from compatctl.trial.visit import Instrument, Visit
from compatctl.values import NETWORKS, ClockName, hash_value, storable

TRIALS_PER_TAB = 150
LONGEST_SILENCE_S, LONGEST_IDLE_S, LONGEST_FREEZE_S = 6, 3, 20
_HARNESS_FAULTS = (BrowserGone, PageCrashed, CommandFailed, AppServerError, OSError, UsageError)
"""A visit answers for its own page's crash. One that gets here came before any page."""
_LEAVE_NO_TRACE = [Conditions(network=each) for each in (None, *NETWORKS) if each != "offline"]
"""Offline, a tab that has cached a file would differ from one that has not."""


def _as_at(record: TrialRecord, origin: str, other: str) -> TrialRecord:
    """Another build's address is no difference."""
    return TrialRecord.model_validate_json(re.sub(rf"{re.escape(origin)}(?!\d)", other, record.model_dump_json()))


def _is_stuck_in_virtual_time(visit: Visit) -> bool:
    """A script that spins until the date has moved on never ends there."""
    tab, site = visit.tab, visit.backend.site
    if not (isinstance(tab, DevtoolsTab) and visit.spec.clock == "virtual" and visit.backend.document is not None):
        return False
    is_waiting = site and site.source.is_busy
    return not is_waiting and min(visit.seconds_running, time.monotonic() - tab.heard_at) > stretched(LONGEST_SILENCE_S)


async def _has_frozen(visit: Visit) -> bool:
    """Whether a page of checks has stopped answering. Their deadline is minutes away, in each attempt."""
    tab = visit.tab
    if not (isinstance(tab, DevtoolsTab) and visit.spec.backend.scenario.runs_code):
        return False
    if visit.backend.document is None or time.monotonic() - tab.heard_at < LONGEST_SILENCE_S:
        return False
    return not await tab.answers_within(stretched(LONGEST_FREEZE_S))


class TrialRunner:
    def __init__(
        self, resources: Resources, instruments: Mapping[str, Callable[..., Instrument]] = INSTRUMENTS
    ) -> None:
        self._resources, self._instruments = resources, instruments
        self._server = TabServer(resources.materials.mounts, resources.certificate.context)
        self._tab: Tab | None = None
        self._browser: SharedBrowser | None = None
        self._tab_use: tuple[Driver, ClockName] | None = None
        self._tab_trials, self._idle_since = 0, 0.0

    async def __aenter__(self) -> Self:
        await self._server.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._close_tab()
        await self._server.stop()

    async def run(self, order: Order) -> TrialRecord:
        started, fields = time.time(), await self._outcome(order)
        timing = {"started": round(started, 3), "seconds": round(time.time() - started, 3)}
        identity = {"id": order.spec.name.id, "group": order.group, "attempt": order.attempt, "clock": order.spec.clock}
        spec = order.spec
        record = TrialRecord.model_validate(fields | timing | identity | {"detail": storable(fields["detail"])})
        if spec.site and spec.site.side != spec.site.target.own:
            record = _as_at(record, spec.site.side.origin, spec.site.target.own.origin)
        return record

    async def _outcome(self, order: Order) -> dict[str, Any]:
        spec, resources = order.spec, self._resources
        build = resources.materials.build(spec.build)
        if build.folder is None:
            ending = "build-failed" if build.record.failure == "build" else "harness-error"
            return {"ending": ending, "detail": "the app did not build"}
        # Each build has its own host, so that the HTTP cache can stay on without mixing them up.
        origin = f"http://b{hash_value([build.record.key, spec.csp_everywhere])[:8]}.app.localhost:{self._server.port}"
        origin = spec.site.side.origin if spec.site else origin
        faults = resources.model_host.faults
        is_reusable = spec.driver == "devtools" and spec.conditions in _LEAVE_NO_TRACE
        try:
            async with resources.serve(spec.build, spec.app, build.folder) as app:
                if (server := resources.dev_server(spec.build)) and not server.is_warm:
                    server.is_warm = True
                    await self._outcome(Order(spec=spec.but(steps=(), ends="acted", instruments={})))
                if spec.site and spec.site.target.is_live:
                    await resources.reset_backend(spec.name.row.app)
                while True:
                    async with resources.turn_to_load(spec.clock), self._watching_the_browser(spec.timeout_s):
                        tab = await self._ready_tab(spec, fresh=order.fresh or not is_reusable or spec.visit != "usual")
                    instruments = {
                        name: self._instruments[name](**settings)
                        for name, settings in (spec.instruments | order.instruments).items()
                    }
                    with suppress(JumpedTooFar):
                        fields = await self._supervise(Visit(spec, resources, tab, origin, app, instruments), order)
                        break
            if resources.model_host.faults > faults:
                raise BrowserGone("the shared model stopped answering")
        except BrowserMissing as missing:
            fields = {"ending": "unsupported", "detail": f"{missing.name} is not installed"}
        except DidNotStart as error:
            # A dev server builds as it starts, so this is how it refuses a subject.
            fields = {"ending": "boot-failed" if spec.build.subjects else "harness-error", "detail": str(error)}
        except _HARNESS_FAULTS as error:
            fields = {"ending": "harness-error", "detail": str(error)}
        if fields["ending"] != "completed" or not is_reusable or (fields["page"] or {}).get("popups"):
            await self._close_tab()
        self._idle_since = time.monotonic()
        return fields

    async def _ready_tab(self, spec: TrialSpec, *, fresh: bool) -> Tab:
        may_copy = spec.site is not None and spec.clock == "real"
        use = Driver(spec.browser, spec.driver, spec.headed, spec.visit == "second", may_copy), spec.clock
        is_spent = self._tab_trials >= TRIALS_PER_TAB or (self._browser is not None and self._browser.is_spent)
        # Virtual time stands still meanwhile, and a page whose clock is behind the real one waits for its frames.
        is_behind = spec.clock == "virtual" and time.monotonic() - self._idle_since > LONGEST_IDLE_S
        if fresh or is_spent or is_behind or use != self._tab_use:
            await self._close_tab()
        if self._tab is None or self._browser is None:
            self._browser = await self._resources.borrow_browser(use[0])
            self._tab = await self._browser.browser.new_tab(self._server.proxy.port, self._server.direct_hosts)
            self._tab_use, self._tab_trials = use, 0
        elif spec.clock == "real" and isinstance(self._tab, DevtoolsTab) and self._tab.pump:
            await self._tab.renew()
        self._tab_trials += 1
        self._browser.trials += 1
        return self._tab

    @asynccontextmanager
    async def _watching_the_browser(self, every_s: float) -> AsyncIterator[None]:
        async def watch() -> None:
            while True:
                await asyncio.sleep(every_s)
                await self._browser_answers()

        watching = asyncio.create_task(watch())
        try:
            yield
        finally:
            watching.cancel()

    async def _browser_answers(self) -> bool:
        return self._browser is not None and await self._browser.browser.answers()

    async def _close_tab(self) -> None:
        tab, browser, self._tab, self._browser = self._tab, self._browser, None, None
        if tab:
            await tab.close()
        if browser:
            await self._resources.return_browser(browser)

    async def _supervise(self, visit: Visit, order: Order) -> dict[str, Any]:
        """The deadline closes the tab, since cancelling a call into Playwright is not allowed."""
        self._server.backend = backend = visit.backend
        visit.server_ports = {"http:": self._server.port, "https:": self._server.tls_port}
        outcome = Outcome(visit, photographs=order.photograph)
        stages = Stages(visit, outcome, self._resources)
        task, timeout_s = asyncio.create_task(stages.run()), visit.spec.timeout_s
        try:
            # Time spent waiting for its turn to load is not the page's.
            while not task.done() and (left_s := stretched(timeout_s) - visit.seconds_running) > 0:
                await asyncio.wait([task], timeout=min(left_s, 1))
                # A recording is not made again, since its writes would be.
                if visit.tab.log.has_lost_the_network and visit.spec.backend.kind != "recording":
                    raise OSError("this machine's network changed, and the browser dropped a request")
                if not task.done() and _is_stuck_in_virtual_time(visit):
                    return outcome.fields() | {
                        "ending": "needs-real-clock",
                        "detail": "the page waits for time to pass",
                    }
                if not task.done() and await _has_frozen(visit) and await self._browser_answers():
                    return outcome.fields() | {"ending": "hung", "detail": "the page stopped answering"}
            is_the_pages = task.done() or (backend.document is not None and await self._browser_answers())
            hung: Ending = "hung" if is_the_pages else "harness-error"
            ending, detail = task.result() if task.done() else (hung, f"it did not end within {timeout_s:g} s")
        finally:
            self._server.backend = None
            if not task.done():
                await self._close_tab()
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
            await visit.stop()
        if backend.failures:
            raise backend.failures[0]
        return outcome.fields() | {"ending": ending, "detail": detail}
