"""A visit that repeats one flow, in one page load or in several, and then breaks one of its steps."""

import json
from collections.abc import Callable
from typing import Any

from compatctl.backend.front import BLANK_PATH
from compatctl.backend.timeline import Sent, Timeline, Wire
from compatctl.matrix.base import LONGEST_WAIT_MS
from compatctl.matrix.scenario import Step
from compatctl.records.trial import Notice, ProbeReport
from compatctl.studies.measure.flows import design
from compatctl.studies.measure.flows.design import Flow, FlowReading, Repeat, Session
from compatctl.studies.measure.scripts import call
from compatctl.trial.scripts import arguments
from compatctl.trial.tab import ask
from compatctl.trial.visit import Visit

BETWEEN_CLICKS_MS = 2000
VERDICT_MS = 12_000
"""How long the subject gets to report, after a session's last repeat and after the break."""


class _NeverDue:
    """A timeline on which calls arrive and are never answered."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self.absorbs_jitter_ms = timeline, timeline.absorbs_jitter_ms

    def now(self) -> float:
        return self._timeline.now()

    def arrive(self, request: Wire, admit: Callable[[float], None]) -> None:
        self._timeline.arrive(request, admit)

    def at(self, due_ms: float, send: Callable[[], Sent | None]) -> None:
        pass


class FlowVisit(Visit):
    def init_script(self) -> str:
        return f"{super().init_script()};\n{call('witness', 'witness', self.app.root)}"

    async def act(self) -> None:
        absence, span = design.case_of(self.trial)
        flow, sessions = design.FLOW_BY_ABSENCE[absence], list[Session]()
        for count in design.REPEATS_BY_SPAN[span]:
            if sessions:
                await self._start_another_session()
            earlier = await self._witness("beginSession", flow is design.RELOAD)
            repeats = [await self._use(flow) for _ in range(count)]
            await self._await_verdict()
            sessions.append(Session(earlier=earlier, repeats=tuple(repeats), notices=await self._notices()))
        broken = await self._use(flow, absence)
        reading = FlowReading(sessions=tuple(sessions), broken=broken, after_break=await self._notices())
        self.seen["measured"] = reading.model_dump(mode="json")

    async def await_quiet(self) -> None:
        """A call that is never answered leaves no quiet to wait for."""

    async def _start_another_session(self) -> None:
        await self.clock.open(self.origin + BLANK_PATH)
        await self.tab.evaluate("sessionStorage.clear()")
        await self.load()
        await self.await_start()

    async def _use(self, flow: Flow, absence: str | None = None) -> Repeat:
        if flow.first:
            await self._click(flow.first)
        if absence == "response":
            self.api.timeline = _NeverDue(self.api.timeline)
        elif absence == "write":
            self.api.slow_bodies_ms = LONGEST_WAIT_MS  # The answer begins, and its data never comes.
        earlier_calls = len(self.api.requests())
        await self._witness("watch", flow.click, absence)
        await self._click(flow.click)
        if absence:
            await self._await_verdict()
        statuses = tuple(each.status for each in self.api.requests()[earlier_calls:])
        return Repeat(statuses=statuses, **await self._witness("seen"))

    async def _click(self, selector: str) -> None:
        await self.user.perform([Step(click=selector, after_ms=0), Step(wait=BETWEEN_CLICKS_MS)])

    async def _await_verdict(self) -> None:
        await self.clock.sleep_until(self.clock.now() + VERDICT_MS)

    async def _notices(self) -> tuple[Notice, ...] | None:
        report = (await ask(self.tab, "read"))["probe"]
        probe = ProbeReport.model_validate(report) if report else None
        return probe.flows if probe and probe.state == "ready" else None

    async def _witness(self, function: str, *values: object) -> Any:
        return json.loads(await self.tab.evaluate(f"__compat.json(__compatWitness.{function}({arguments(*values)}))"))
