"""Goes through each flow once without the subject, to record the backend and to let the crawl find its flows."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from compatctl.appcheck.flows import as_scenario, flow_name
from compatctl.definitions.catalog import ONLY_LAYER
from compatctl.definitions.flow import Flow
from compatctl.definitions.subject import CONTROL
from compatctl.engine.session import Session
from compatctl.errors import UsageError
from compatctl.judge.facets.glances import has_had_effect
from compatctl.masking.record import unmasked_record
from compatctl.plan.plan import Plan, PlannedScenario, Row
from compatctl.plan.specs import builds_of, spec_of
from compatctl.plan.target import APP_NAME, LOAD_FLOW
from compatctl.plan.trials import Trial, all_groups
from compatctl.records.plan import SecretsFile
from compatctl.records.recording import Recording
from compatctl.records.trial import TrialRecord
from compatctl.store.folder import MOST_STORED_BYTES, write_secrets

MOST_FLOWS = 4
LONGEST_CRAWL_S = 90


def row_of(flow: str) -> Row:
    return Row(app=APP_NAME, layer=ONLY_LAYER, scenario=flow)


class Preparation:
    def __init__(self, session: Session, plan: Plan, har: Recording | None) -> None:
        assert plan.target and session.prepared.site
        self._session, self._plan, self._target, self._files = session, plan, plan.target, session.prepared.site
        self.recording = har or Recording(origin=(self._target.base or self._target.own).origin)
        self._records = not (har or self._target.is_live)
        self.crawled: list[str] = []
        self._save()

    def finish(self, *, crawls: bool) -> Plan:
        """The plan with every flow in it."""
        session, plan = self._session, self._plan
        session.build(builds_of(plan, (trial for group in all_groups(plan) for trial in group.trials)))
        flows = dict(plan.scenarios)
        self._require_loaded(self._visit(LOAD_FLOW, flows[LOAD_FLOW]))
        for name in [name for name in flows if name != LOAD_FLOW] * self._records:
            session.say(f"Recording {name}.")
            self._visit(name, flows[name])
        for name, flow in self._crawl(flows[LOAD_FLOW]) if crawls else ():
            flows[name] = flow
        self._save()
        for name, flow in flows.items():
            # A server's pushes keep to real time.
            if any(each.is_timed for each in self.recording.of(name)):
                flows[name] = flow.model_copy(
                    update={"definition": flow.definition.model_copy(update={"clock": "real"})}
                )
        rows = tuple(row_of(name) for name in flows if name != LOAD_FLOW or len(flows) == 1)
        plan = plan.model_copy(
            update={"scenarios": flows, "selection": plan.selection.model_copy(update={"rows": rows})}
        )
        session.prepared = replace(session.prepared, plan=plan)
        return plan

    def _crawl(self, load: PlannedScenario) -> Iterator[tuple[str, PlannedScenario]]:
        started, taken, seen = time.monotonic(), set[str](), set[str]()
        for _ in range(MOST_FLOWS):
            name = flow_name(f"crawl {len(self.crawled) + 1}", self._plan.scenarios)
            record = self._visit(name, load, crawl={"earlier": sorted(taken)})
            found: dict[str, Any] = unmasked_record(record).measured.get("crawl", {})
            # A flow whose calls got no answer is kept too, so that the verdict says so.
            if found.get("steps") and (has_had_effect(record) or record.refused_calls or record.unanswered):
                flow = Flow(title=f"What the crawl did, part {len(self.crawled) + 1}", steps=found["steps"])
                self._session.say(f"Crawled {name}: {len(flow.steps)} steps.")
                self.crawled.append(name)
                yield name, PlannedScenario(definition=as_scenario(flow, load.definition.url or "/"), is_own=True)
            taken, seen, before = taken | set(found.get("taken", ())), seen | set(found.get("seen", ())), taken
            if seen <= taken or taken == before or time.monotonic() - started > LONGEST_CRAWL_S:
                return

    def _visit(self, name: str, flow: PlannedScenario, **instruments: Any) -> TrialRecord:
        plan = self._plan.model_copy(update={"scenarios": {name: flow}})
        spec = spec_of(plan, Trial(row_of(name), CONTROL, plan.selection.seed_start))
        assert spec.site
        site = spec.site.but(source="recording") if self._records else spec.site
        record = self._session.run(spec.but(site=site, clock="real", instruments=instruments, keeps_originals=True))
        if (file := self._files.taken(name)).exists():
            taken = Recording.model_validate_json(file.read_bytes())
            file.unlink()
            self.recording.flows |= taken.flows
            self.recording.contents |= taken.contents
        return record

    def _require_loaded(self, record: TrialRecord) -> None:
        side = self._target.base or self._target.own
        if record.ending == "completed" and record.glances and record.glances[0].address.startswith("http"):
            return
        refused = record.refused and f"it went to {record.refused[0]}; name that origin with --origin"
        why = refused or next(iter(record.unanswered), record.detail)
        raise UsageError(f"{side.given} did not load without the subject: {why}")

    def _save(self) -> None:
        if sum(map(len, self.recording.contents.values())) > MOST_STORED_BYTES * 0.9:
            raise UsageError(f"The recording is past the limit of {MOST_STORED_BYTES:,} bytes. Use --reset instead.")
        write_secrets(self._files.recording, SecretsFile(secrets={}, recording=self.recording))
