"""Lets the crawl visit a real app until nothing new comes, and keeps the flows that can be taken again."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from compatctl.crawl.atlas import Atlas
from compatctl.crawl.crawler import Taken, Walk
from compatctl.crawl.findings import exploration, fewest, reached_by, title_of
from compatctl.definitions.flows import CRAWL, LOAD, flow_name
from compatctl.definitions.scenario import Scenario
from compatctl.engine.recording import Recorder
from compatctl.engine.session import Session
from compatctl.judge.hollow import are_most_calls_answered, has_had_effect
from compatctl.masking.commands import masked_address
from compatctl.masking.scenario import Numbering
from compatctl.plan.plan import PlannedScenario
from compatctl.records.calls import Footprint
from compatctl.records.trial import NOT_RECORDED, TrialRecord
from compatctl.report.wording import counted
from compatctl.values import JsonObject, Window

LONGEST_S, SHARE_OF_THE_LIMIT = 180, 0.3
SHARE_FOR_A_PHONE = 0.08
LONGEST_VISIT_S = 60
MOST_BARREN_VISITS = 3
_EVENTS_OF_A_STEP = {
    "click": ("click", "pointerdown", "mousedown"),
    "double_click": ("dblclick",),
    "right_click": ("contextmenu",),
    "type": ("input", "keydown", "change", "submit"),
    "press": ("keydown",),
    "wheel": ("wheel", "scroll"),
    "drag": ("dragstart", "pointermove", "mousemove"),
    "back": ("popstate",),
    "reload": ("pagehide", "beforeunload"),
}


def crawl_seconds(session: Session) -> float:
    """For each seed."""
    within_the_limit = SHARE_OF_THE_LIMIT * session.time_limit_s / session.prepared.plan.selection.seeds
    return min(session.options.crawl_time or LONGEST_S, within_the_limit)


@dataclass
class _Found:
    name: str
    """The one that it was recorded under."""
    start: PlannedScenario
    walk: Walk

    @property
    def as_scenario(self) -> PlannedScenario:
        steps = (*self.start.definition.steps, *(step for each in self.walk.taken for step in each.steps))
        changes = {"steps": steps, "title": title_of(self.walk.taken)}
        definition = Scenario.model_validate(self.start.definition.model_dump(exclude_defaults=True) | changes)
        files = {
            name: content
            for name, content in (self.start.files | self.walk.files).items()
            if name in definition.uploads
        }
        return self.start.model_copy(update={"definition": definition, "files": files})


class Explorer:
    def __init__(self, recorder: Recorder, seed: int, starts: Sequence[str], steering: Footprint) -> None:
        """`starts` are written flows to go on from, and `steering` is what the subject has patched."""
        self._recorder, self._seed, self._starts, self._atlas = recorder, seed, starts, Atlas()
        heard = {each.rpartition(":")[2] for each in steering.listeners}
        self._steering: JsonObject = {
            "members": [each.name for each in steering.members if each.can_be_called],
            "favoured": [step for step, events in _EVENTS_OF_A_STEP.items() if heard & set(events)],
        }
        self._numbers, self._is_out_of_time = count(1), False

    def explore(self) -> None:
        recorder, started, session = self._recorder, time.monotonic(), self._recorder.session
        recorder.start_afresh()
        found = self._visits(crawl_seconds(session))
        seconds = time.monotonic() - started
        chosen = self._repeatable([found[at] for at in fewest([each.walk for each in found])])
        flows, recorded = self._named(chosen), recorder.recorded
        for each in found:
            recorder.scenarios.pop(each.name, None)
            recorder.recording.flows.pop(each.name, None)
        result = exploration(
            self._atlas, flows, has_login=recorder.target.has_login, is_out_of_time=self._is_out_of_time
        )
        unused = [e.model_copy(update={"page": masked_address(e.page, Numbering("page"))}) for e in result.unused]
        recorder.functions.known |= self._atlas.functions
        reached = reached_by([each for one in chosen for each in (one.walk.start, *one.walk.taken)])
        recorder.functions.ran |= {each for each in reached if isinstance(each, int)}
        cut_at = crawl_seconds(session) if self._is_out_of_time else None
        result = result.model_copy(update={"seconds": round(seconds), "cut_at": cut_at, "unused": tuple(unused)})
        recorder.note(
            flows={name: each for name, each in recorded.flows.items() if all(name != one.name for one in found)},
            explorations=recorded.explorations | {self._seed: result},
            pages=recorder.with_pages(each.page for taken in flows.values() for each in taken),
        )
        steps = sum(len(each.steps) for taken in flows.values() for each in taken)
        session.say(f"The crawl found {counted(len(flows), 'flow')} with {counted(steps, 'step')} in {seconds:.0f} s.")

    def _visits(self, seconds: float) -> list[_Found]:
        started, prefix, barren = time.monotonic(), self._recorder.target.prefix, 0
        wide_until = started + seconds * (1 - SHARE_FOR_A_PHONE)
        found = [self._visit(name, None, wide_until) for name in self._starts if time.monotonic() < wide_until]
        while barren < MOST_BARREN_VISITS:
            if time.monotonic() >= wide_until:
                self._is_out_of_time = True
                break
            found.append(latest := self._visit(prefix + LOAD, "wide", wide_until))
            if latest.walk.has_run_out and not latest.walk.taken:
                break
            barren = 0 if any(each.news for each in latest.walk.taken) else barren + 1
            is_locked_out = self._atlas.sign_in.bars_the_way or not latest.walk.start.reached
            if is_locked_out and self._recorder.target.has_login:  # It may have changed its own account.
                self._recorder.start_afresh()
        self._atlas.fruitless = 0
        return [*found, self._visit(prefix + LOAD, "phone", min(started + seconds, time.monotonic() + seconds / 10))]

    def _visit(self, start_from: str, window: Window | None, until: float) -> _Found:
        recorder = self._recorder
        name, start = (
            f"{recorder.target.prefix}{CRAWL}-visit-{next(self._numbers)}",
            recorder.plan.scenarios[start_from],
        )
        definition = start.definition.model_copy(update={"window": window or start.definition.window})
        is_own = recorder.plan.apps[recorder.name].is_own
        start = recorder.scenarios[name] = start.model_copy(
            update={"definition": definition, "is_crawled": True, "is_own": is_own}
        )
        seconds = min(until - time.monotonic(), LONGEST_VISIT_S)
        settings: JsonObject = self._steering | {"atlas": self._atlas.model_dump(mode="json"), "seconds": seconds}
        timeout_s = recorder.spec(name).timeout_s + LONGEST_VISIT_S
        record = recorder.visit(name, {"crawl": settings}, self._seed, timeout_s=timeout_s)
        walk = (
            Walk.model_validate({"atlas": {}} | record.measured["crawl"])
            if "crawl" in record.measured
            else Walk(atlas=self._atlas)
        )
        self._atlas, walk.atlas = walk.atlas, Atlas()
        return _Found(name, start, walk)

    def _repeatable(self, chosen: Sequence[_Found]) -> list[_Found]:
        """Each on the clock on which it can be taken again, and without the steps that cannot."""
        recorder, kept, open_ones = self._recorder, list[tuple[_Found, TrialRecord]](), list(chosen)
        while open_ones:
            recorder.scenarios |= {each.name: each.as_scenario for each in open_ones}
            records, again = recorder.rehearse([each.name for each in open_ones], self._seed), []
            for found, record in zip(open_ones, records, strict=True):
                if record.ending == "completed" and not (record.unanswered and self._can_do_without(found, record)):
                    kept.append((found, record))
                    continue
                if record.clock == "virtual":
                    recorder.note_flow(found.name, needs_real_clock=True)
                else:
                    found.walk.taken = found.walk.taken[: self._actions_before_the_fault(found, record)]
                again += [found] if found.walk.taken else []
            open_ones = again
        backend_answers = are_most_calls_answered([record for _, record in kept])
        for found, _ in kept:
            recorder.note_flow(found.name, backend_answers=backend_answers)
        # A flow whose calls got no answer is kept too, so that the verdict says so.
        telling = [one for one, record in kept if has_had_effect(record) or record.refused_calls or record.unanswered]
        return [each for each in chosen if any(each is one for one in telling)]

    def _can_do_without(self, found: _Found, record: TrialRecord) -> bool:
        """Whether only the replay lacks an answer. Where the backend itself gave none, the verdict must say so."""
        return all(NOT_RECORDED in each for each in record.unanswered) and not self._recorder.target.has_har

    def _actions_before_the_fault(self, found: _Found, record: TrialRecord) -> int:
        site = self._recorder.spec(found.name).site
        assert site
        missed = [each.step - 1 for each in record.other_calls or () if each.status == 502]
        steps = min([*missed, len(record.steps) - 2]) - site.login_steps - len(found.start.definition.steps)
        ends = accumulate(len(each.steps) for each in found.walk.taken)
        return min(sum(end <= steps for end in ends), len(found.walk.taken) - 1)

    def _named(self, chosen: Sequence[_Found]) -> dict[str, list[Taken]]:
        recorder, flows = self._recorder, {}
        seed = f"-{self._seed}" * (recorder.plan.selection.seeds > 1)
        for number, found in enumerate(chosen, 1):
            name = flow_name(f"{recorder.target.prefix}{CRAWL}{seed}-{number}", recorder.plan.scenarios)
            flows[name], recorder.scenarios[name] = found.walk.taken, found.as_scenario
            recorder.note(flows=recorder.recorded.flows | {name: recorder.recorded.flows[found.name]})
            if found.name in recorder.recording.flows:
                recorder.recording.flows[name] = recorder.recording.flows[found.name]
        return flows
