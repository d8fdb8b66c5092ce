"""Takes a real app through its flows without the subject, and records what its backend answers."""

import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from compatctl.backend.site.victims import networks_among, recorded_calls
from compatctl.browser.devtools.coverage import Functions
from compatctl.builders.materials import SiteFiles
from compatctl.crawl.screen import page_of
from compatctl.definitions.catalog import ONLY_LAYER
from compatctl.definitions.flows import LOAD
from compatctl.definitions.subject import CONTROL
from compatctl.engine.session import Session
from compatctl.engine.turns import Task
from compatctl.errors import CutShort, UsageError
from compatctl.judge.results import writes_in
from compatctl.masking.commands import masked_address
from compatctl.masking.scenario import Numbering
from compatctl.plan.latencies import draw
from compatctl.plan.plan import Plan, PlannedScenario, Row
from compatctl.plan.spec import Order, TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.target import Recorded, RecordedFlow
from compatctl.plan.trials import Trial
from compatctl.records.recording import Recording
from compatctl.records.trial import NO_PAGE, TrialRecord
from compatctl.sites.running import RunningApp
from compatctl.store.folder import MOST_STORED_BYTES, update_secrets
from compatctl.values import JsonObject


class Recorder:
    def __init__(
        self, session: Session, plan: Plan, name: str, app: RunningApp, recording: Recording, *, stays_up: bool
    ) -> None:
        """An app that `stays_up` has been started, and runs until the last trial."""
        self._is_started = self._stays_up = stays_up
        self.session, self.name, self.app, self.recording = session, name, app, recording
        self.target, self._plan, self.functions = plan.targets[name], plan, Functions()
        self.recorded, self.scenarios = plan.recorded.get(name, Recorded()), dict[str, PlannedScenario]()
        self._records, self._is_used = not (self.target.has_har or self.target.is_live), False
        self.save()

    @property
    def files(self) -> SiteFiles:
        return self.app.files.model_copy(update={"scratch": self.session.scratch})

    @property
    def plan(self) -> Plan:
        """With what has been recorded and found so far."""
        recorded, scenarios = self._plan.recorded | {self.name: self.recorded}, self._plan.scenarios | self.scenarios
        return self._plan.model_copy(update={"recorded": recorded, "scenarios": scenarios})

    def note(self, **changes: object) -> None:
        self.recorded = self.recorded.model_copy(update=changes)

    def note_flow(self, flow: str, **changes: object) -> None:
        self.note(flows=self.recorded.flows | {flow: self.recorded.flows[flow].model_copy(update=changes)})

    def note_networks(self) -> None:
        for flow in self.recorded.flows.keys() & self.plan.scenarios.keys():
            if (site := self.spec(flow).site) and (calls := recorded_calls(self.recording, site)) is not None:
                self.note_flow(flow, networks=networks_among(calls, site))

    def load(self) -> TrialRecord:
        # What the first visit's gestures ask for must be in the recording, if no server will be left to answer it.
        changes = {} if self._stays_up else {"visit": "first"}
        record, side = self.record(self.target.prefix + LOAD, **changes), self.target.base or self.target.own
        if record.ending == "completed" and record.steps[-1].page.get("address", "").startswith("http"):
            return record
        refused = record.refused and f"it went to {record.refused[0]}; name that origin with --origin"
        why = next(iter(record.unanswered), None) or record.detail or refused
        how = "with its sign-in" if self.target.has_login and record.ending == "missed-step" else "without the subject"
        raise UsageError(f"{side.given} did not load {how}: {why}")

    def record(self, flow: str, **changes: Any) -> TrialRecord:
        """Gives the record masked."""
        self.start_afresh()
        record = self.visit(flow, {"coverage": {}}, **changes)
        reading: dict[str, Any] = record.measured.get("coverage", {})
        self.functions.known.update(reading.get("known", ()))
        self.functions.ran.update(reading.get("ran", ()))
        self.note_flow(flow, opens_a_page=record.detail != NO_PAGE)
        self.note(pages=self.with_pages(page_of(each.page.get("address", "")) for each in record.steps))
        if flow in self.target.tests:
            self.save()  # Those that depend on it are answered from the recording.
        return record

    def with_pages(self, pages: Iterable[str]) -> tuple[str, ...]:
        masked = (masked_address(each, Numbering("page")) for each in pages if each.startswith("/"))
        return tuple(sorted({*self.recorded.pages, *masked}))

    def start_afresh(self) -> None:
        if not self._is_started or (self._is_used and self.app.has_fresh_data):
            self.app.start()
        self._is_started, self._is_used = True, False

    def visit(
        self, flow: str, instruments: dict[str, JsonObject], seed: int | None = None, **changes: object
    ) -> TrialRecord:
        """On the backend itself, unless a HAR file stands for it. Only what the instruments read keeps its secrets."""
        minute_ms, is_crawled = int(time.time() // 60 * 60_000), self.plan.scenarios[flow].is_crawled
        # A page that makes up ids must not make the same again for a backend that still has them.
        leaves_data = self._records and not (self.app.has_fresh_data or self.target.has_no_server)
        is_new = leaves_data and (self.target.allows_writes or not is_crawled)
        random_seed = secrets.randbits(31) if is_new else draw((0, 2**31), flow, seed)
        self.note(flows=self.recorded.flows | {flow: RecordedFlow(date_ms=minute_ms, random_seed=random_seed)})
        spec = self.spec(flow, seed).but(clock="real", **changes)
        spec = spec.but(backend=spec.backend.but(kind="recording")) if self._records else spec
        (raw,) = self._run([Order(spec=spec, instruments=instruments, is_raw=True)])
        if (file := self.files.taken(flow)).exists():
            self.recording.add(Recording.model_validate_json(file.read_bytes()))
            file.unlink()
        record = self.session.masking.masked(
            raw.model_copy(update={"measured": {}}), spec.backend.scenario, is_private=spec.is_private
        )
        writes = writes_in(record)
        self._is_used |= bool(writes.sent) and flow != self.target.prefix + LOAD
        self.note(writes=self.recorded.writes | writes)
        self.note_flow(flow, needs_real_clock=any(each.is_timed for each in self.recording.of(flow)))
        if silent := self.app.silent_origin():
            raise UsageError(
                f"{silent} stopped answering during the flow {flow}. See why its server ended, and run again."
            )
        return record.model_copy(update={"measured": raw.measured})

    def rehearse(self, flows: Sequence[str], seed: int) -> list[TrialRecord]:
        """As their controls will run."""
        self.save()
        return self._run([Order(spec=self.spec(flow, seed)) for flow in flows])

    def spec(self, flow: str, seed: int | None = None, mode: str = CONTROL) -> TrialSpec:
        row = Row(app=self.name, layer=ONLY_LAYER, scenario=flow)
        return spec_of(self.plan, Trial(row, mode, self._plan.selection.seed_start if seed is None else seed))

    def run(self, spec: TrialSpec) -> TrialRecord:
        return self._run([Order(spec=spec)])[0]

    def _run(self, orders: Sequence[Order]) -> list[TrialRecord]:
        def once(order: Order) -> Task[TrialRecord]:
            return (yield [order])[0]

        session = self.session
        session.prepared = replace(session.prepared, sites=session.prepared.sites | {self.name: self.files})
        session.require_builds(each.spec for each in orders)
        if len(records := session.run_tasks(map(once, orders), here=True)) < len(orders):
            raise CutShort("a trial's worker kept ending; is memory short?")
        return records

    def save(self) -> None:
        self.recording.drop_unused()
        if sum(map(len, self.recording.contents.values())) > MOST_STORED_BYTES * 0.9:
            raise UsageError(f"The recording is past the limit of {MOST_STORED_BYTES:,} bytes. Use --reset instead.")
        update_secrets(self.files.recording, recording=self.recording)
