"""Takes one flow of a real app through schedules of late answers, and keeps what lasts and comes again."""

from dataclasses import dataclass, field, replace
from functools import partial

from compatctl.definitions.subject import CONTROL_REPEAT
from compatctl.engine.turns import Task
from compatctl.explore.schedules import Call, calls_of, schedules_for, shrunk, steady_calls
from compatctl.judge.endings import Clean, Departure
from compatctl.plan.network import Schedule
from compatctl.plan.spec import Order, TrialSpec
from compatctl.plan.specs import SECOND_CONTROL_LATER_MS
from compatctl.records.trial import GAVE_UP, TrialRecord

MOST_STEPS_CONFIRMED = 3
"""Of one schedule's steps that differ, so many are tried as the flow's end."""


@dataclass(frozen=True)
class Race:
    schedule: Schedule
    steps: int
    """So many of the flow's show it."""
    what: str
    record: TrialRecord
    clean: list[TrialRecord]

    @property
    def late(self) -> list[Call]:
        turns = {each.turn for each in self.schedule.late}
        return [each for each in calls_of(self.record) if each.turn in turns]


@dataclass
class Search:
    """Its fields hold what it has found so far, also if it is cut short."""

    spec: TrialSpec
    seeds: range
    doubt: str = ""
    """Why finding no race would say nothing."""
    calls: list[Call] = field(default_factory=list)
    tried: int = 0
    unjudged: list[str] = field(default_factory=list)
    races: list[Race] = field(default_factory=list)
    is_done: bool = False
    _clean: dict[int, list[TrialRecord]] = field(default_factory=dict)
    _passing: set[tuple[int, Departure]] = field(default_factory=set)
    """What a page showed after a step, and put right by itself."""

    def run(self) -> Task[None]:
        whole = len(self.spec.steps)
        clean = yield from self._clean_runs(whole)
        if self.spec.clock == "virtual" and _why_unsound(clean):
            self.spec, self._clean = self.spec.but(clock="real"), {}
            clean = yield from self._clean_runs(whole)
        if why := _why_unsound(clean):
            self.doubt = f"with its answers in order, {why}"
        else:
            assert self.spec.site
            self.calls = steady_calls(clean, self.spec.site.login_steps)
            yield from self._try_all()
        self.is_done = True

    def _try_all(self) -> Task[None]:
        made: set[Schedule] = set()
        for planned in schedules_for(self.calls, self.spec.steps, self.seeds):
            # A call that is known to race would only show the same again, and hide others. A second press is new.
            guilty = {call.place for race in self.races for call in race.late if not race.schedule.pressed_again}
            known = {each.turn for each in self.calls if each.place in guilty and not planned.pressed_again}
            schedule = replace(planned, late=tuple(each for each in planned.late if each.turn not in known))
            if schedule.late and schedule not in made:
                made.add(schedule)
                self.tried += 1
                yield from self._try(schedule)

    def _try(self, schedule: Schedule) -> Task[None]:
        whole = len(self.spec.steps)
        record, clean = (yield from self._trial(schedule, whole)), self._judge(self._clean[whole])
        if record.ending != "completed":
            self.unjudged.append(f"the trial did not complete ({record.ending}: {record.detail})")
            return
        suspects = list(schedule.pressed_again) if clean.doubled(record) else []
        departures = {} if schedule.pressed_again else self._departures(record, clean)
        suspects += list(departures)[:MOST_STEPS_CONFIRMED]
        if self._what_is_wrong(record, schedule, whole):
            suspects.append(whole)
        for steps in dict.fromkeys(suspects):
            if (yield from self._confirm(schedule, steps)):
                return
            self._passing.update([(steps, departures[steps])] if steps in departures else [])
        stuck = (record.page or {}).get(GAVE_UP)
        ending = clean.ending_of(record)
        why = ending.why if ending.kind == "unknown" else clean.why_unknown(record)
        if (why or stuck) and not schedule.pressed_again:
            self.unjudged.append(why or f"the user gave up {stuck}")

    def _departures(self, record: TrialRecord, clean: Clean) -> dict[int, Departure]:
        """By step, once for each. A page may show anything while an answer is still to come."""
        late = [each for each in calls_of(record) if each.came is not None]
        found: dict[Departure, int] = {}
        for step in range(min((each.step for each in late), default=len(record.steps)), len(record.steps) - 1):
            is_open = any(each.step <= step < (each.came or 0) for each in late)
            if not is_open and (departure := clean.departure(record, step)):
                found.setdefault(departure, step)
        return {step: each for each, step in found.items() if (step, each) not in self._passing}

    def _confirm(self, schedule: Schedule, steps: int) -> Task[bool]:
        """With the flow cut off there, the page gets as long to put itself right as at any flow's end."""
        if _why_unsound(clean := (yield from self._clean_runs(steps))):
            return False
        shows = partial(self._shows, steps=steps)
        if not (yield from shows(schedule)):
            return False
        schedule = yield from shrunk(schedule, shows)
        record = yield from self._trial(schedule, steps)
        if what := self._what_is_wrong(record, schedule, steps):
            self.races.append(Race(schedule, steps, what, record, clean))
        else:
            self.unjudged.append("a wrong ending did not come again")
        return True

    def _shows(self, schedule: Schedule, steps: int) -> Task[bool]:
        return bool(self._what_is_wrong((yield from self._trial(schedule, steps)), schedule, steps))

    def _what_is_wrong(self, record: TrialRecord, schedule: Schedule, steps: int) -> str | None:
        clean = self._judge(self._clean[steps])
        if record.ending != "completed" or (schedule.pressed_again and not clean.doubled(record)):
            return None
        # A flow's step may miss its element for the very reason that the user did not wait. A test says what it wants.
        if GAVE_UP in (record.page or {}) and self.spec.steps:
            return None
        ending = clean.ending_of(record)
        return ending.why if ending.is_wrong else None

    def _judge(self, records: list[TrialRecord]) -> Clean:
        return Clean(self.spec.backend.scenario, records, is_real_app=True)

    def _clean_runs(self, steps: int) -> Task[list[TrialRecord]]:
        if steps not in self._clean:
            site, first = self.spec.site, self._order(Schedule(), steps)
            assert site
            later = first.spec.backend.but(date_ms=site.date_ms + SECOND_CONTROL_LATER_MS)
            second = first.spec.but(name=replace(first.spec.name, mode=CONTROL_REPEAT), backend=later)
            self._clean[steps] = yield [first, first.but(spec=second)]
        return self._clean[steps]

    def _trial(self, schedule: Schedule, steps: int) -> Task[TrialRecord]:
        return (yield [self._order(schedule, steps)])[0]

    def _order(self, schedule: Schedule, steps: int) -> Order:
        spec = self.spec
        changes = {"backend": spec.backend.but(schedule=schedule), "steps": spec.steps[:steps]}
        return Order(spec=spec.but(**changes, instruments={"turns": {}}, keeps_originals=True), group=spec.name.cell)


def _why_unsound(clean: list[TrialRecord]) -> str | None:
    if broken := next((each for each in clean if each.ending != "completed"), None):
        return f"the flow did not complete: {broken.detail}"
    return next((each for each in clean[0].unanswered if each in clean[1].unanswered), None)
