"""Judges comparisons that share their trials, and says which trials they still need."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from compatctl.judge.attempts import ATTEMPTS, Resolution, resolve, sightings_in
from compatctl.judge.boot import applies_promise, boot_facts
from compatctl.judge.chance import MOST_ATTEMPTS, Count
from compatctl.judge.differences import distinct
from compatctl.judge.exercising import footprint_in, next_surveys, with_programs
from compatctl.judge.facts import BREAKAGES, is_sound, pair_facts, why_inactive
from compatctl.judge.known import with_known_apart
from compatctl.judge.promises import between_controls
from compatctl.judge.table import Facts
from compatctl.judge.varying import without_chance_facts, without_varying
from compatctl.plan.plan import FIRST_RULES
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import CauseRecord, GroupRecord, Noise, RetryRecord, TrialRecord


def _needs_real_clock(comparison: Comparison, record: TrialRecord) -> bool:
    """A wait on the clock within one task never ends in virtual time, and a step may wait on real frames."""
    if record.ending in ("hung", "needs-real-clock"):
        return record.id in (spec.name.id for spec in comparison.specs)
    is_a_controls = record.id in (spec.name.id for spec in comparison.baselines)
    return is_a_controls and record.ending in ("missed-step", "boot-failed") and comparison.candidate.site is not None


class GroupJudge:
    def __init__(
        self,
        comparisons: Sequence[Comparison],
        records: Iterable[GroupRecord] = (),
        server_import: ServerImportResult | None = None,
    ) -> None:
        """Boot checks rest on the plain boot, which must come first."""
        self.comparisons, self._server_import = comparisons, server_import
        self.records: dict[tuple[str, int], TrialRecord] = {}
        self.retries: list[RetryRecord] = []
        self.traced: dict[str, tuple[str, ...]] = {}
        self.source_lines: dict[str, str] = {}
        self._on_real_clock: dict[Comparison, Comparison] = {}
        self._compared: dict[tuple[str, int, str, int], tuple[Difference, ...]] = {}
        self._facts: dict[tuple[Comparison, int], Facts] = {}
        for record in records:
            self.add(record)

    def add(self, record: GroupRecord) -> None:
        if isinstance(record, CauseRecord):
            self.traced |= record.members
            self.source_lines |= record.lines
            return
        if isinstance(record, RetryRecord):
            self.retries.append(record)
            return
        self.records.setdefault((record.id, record.attempt), record)
        if self.comparisons[0].candidate.site:  # A later control can show that an earlier difference was chance.
            self._compared, self._facts = {}, {}
        for each in self.comparisons if record.clock == "virtual" and record.ending != "completed" else ():
            if each.rules > FIRST_RULES and _needs_real_clock(each, record):
                self._on_real_clock.setdefault(each, each.on_real_clock())

    def supposing(self, records: Iterable[TrialRecord]) -> "GroupJudge":
        """Another judge, which has these records too."""
        return GroupJudge(self.comparisons, [*self.records.values(), *self.retries, *records], self._server_import)

    def has_plainly_passed(self) -> bool:
        resolutions = map(self.resolution, self.comparisons)
        return not self.next_trials()[1] and all(each.verdict == "pass" and not each.known for each in resolutions)

    @property
    def last_attempt(self) -> int:
        return max((attempt for _, attempt in self.records), default=0)

    def as_run(self, comparison: Comparison) -> Comparison:
        return self._on_real_clock.get(comparison, comparison)

    def next_trials(self) -> tuple[int, list[TrialSpec]]:
        """The attempt to make and its trials that have no record yet; no trials once the group is done."""
        generates = self.comparisons[0].scenario.generates_calls
        if generates and (surveys := next_surveys(self.comparisons, self.records))[1]:
            return surveys
        histories = {each: self._history(self.as_run(each)) for each in self.comparisons}
        lacking = [history[1] for history in histories.values()]
        attempt = min((number for number, specs in lacking if specs), default=0)
        wanted = {spec.name: spec for number, specs in lacking if number == attempt for spec in specs}
        specs = sorted(wanted.values(), key=lambda spec: not spec.name.is_control)
        if generates and specs:
            specs = with_programs(specs, {each: own[0] for each, own in histories.items()}, self.records, attempt)
        return attempt, specs

    def resolution(self, comparison: Comparison) -> Resolution:
        comparison = self.as_run(comparison)
        facts = self._history(comparison)[0]
        resolution = self._resolve(comparison, facts)
        attempt = resolution.attempt or 0
        controls = (self._record(comparison.baselines[0], number) for number in range(attempt, 0, -1))
        return replace(
            resolution,
            sighted=distinct(found for each in facts.values() for found in each.differences),
            control=next(filter(None, controls), None),
            subject=self._record(comparison.candidate, attempt),
        )

    def compared_controls(self, comparison: Comparison) -> tuple[int, tuple[Difference, ...]] | None:
        """The first attempt in which both controls ran soundly, and how they differed in it."""
        for attempt in range(1, self.last_attempt + 1):
            records = [self._record(spec, attempt) for spec in self.as_run(comparison).baselines]
            if len(sound := [record for record in records if record and is_sound(record)]) == 2:
                return attempt, self._between(*sound)
        return None

    def controls_up_to(self, comparison: Comparison, attempt: int) -> list[TrialRecord]:
        """Those of that attempt, or of the last before it that had any."""
        every = ([self._record(spec, number) for spec in comparison.baselines] for number in range(attempt, 0, -1))
        return list(filter(None, next(filter(all, every), ())))

    def names_in(self, comparison: Comparison, controls: Sequence[TrialRecord], subject: TrialRecord) -> set[str]:
        """Of the differences in a trial that is no attempt. It may slip, since no verdict rests on it."""
        facts = self._read_facts(comparison, self.last_attempt, controls, subject.model_copy(update={"slip_ms": 0}))
        return {found.name for found in facts.breakage + facts.broken_promise}

    def noise(self, comparison: Comparison, last: int | None = None) -> Noise:
        """How the pair's own controls strayed, up to that attempt."""
        comparison, attempts = self.as_run(comparison), range(1, (last or self.last_attempt) + 1)
        records = list(
            filter(None, (self._record(spec, attempt) for attempt in attempts for spec in comparison.baselines))
        )
        # A check that is judged in spite of a slip needs its late controls to speak for the subject too.
        sound = [r for r in records if is_sound(r) or (not applies_promise(comparison) and r.ending == "completed")]
        broke = [
            f"error:{BREAKAGES[r.ending]}" for r in records if r.ending in BREAKAGES and comparison.rules > FIRST_RULES
        ]
        strays = Counter(broke)
        if sound:
            # The usual control is the one from which the fewest stray; among three there is nearly always such a one.
            strays += (
                min((self._strays(usual, sound) for usual in sound[:3]), key=lambda each: each.total())
                if self._strays(sound[0], sound)
                else Counter()
            )
        return Noise(controls=len(sound) + len(broke), strays=strays)

    def _strays(self, usual: TrialRecord, controls: Sequence[TrialRecord]) -> Counter[str]:
        return Counter(
            name for other in controls if other is not usual for name in {d.name for d in self._between(usual, other)}
        )

    def _record(self, spec: TrialSpec, attempt: int) -> TrialRecord | None:
        return self.records.get((spec.name.id, attempt))

    def _history(self, comparison: Comparison) -> tuple[dict[int, Facts], tuple[int, list[TrialSpec]]]:
        """The facts of the attempts so far, and the next attempt with the trials that it lacks."""
        facts: dict[int, Facts] = {}
        controls: list[TrialRecord] = []
        for attempt in count(1):
            if not (specs := self._wanted(comparison, facts, attempt)):
                if attempt > self.last_attempt:
                    break
                continue  # A later grant may take it up again.
            if lacking := [spec for spec in specs if not self._record(spec, attempt)]:
                return facts, (attempt, lacking)
            *fresh, subject = (self.records[spec.name.id, attempt] for spec in specs)
            facts[attempt] = self._facts_of(comparison, attempt, fresh or controls, subject)
            controls = fresh if fresh and not facts[attempt].unsound else controls
        return facts, (0, [])

    def _wanted(self, comparison: Comparison, facts: Mapping[int, Facts], attempt: int) -> Sequence[TrialSpec]:
        if not facts:
            return comparison.specs
        granted = max((retry.after_attempt for retry in self.retries if retry.after_attempt < attempt), default=0)
        if self._resolve(comparison, facts, attempt).is_settled:
            return ()
        counts = self._counts(comparison, facts, attempt).values() if comparison.rules > FIRST_RULES else ()
        if attempt > granted + (MOST_ATTEMPTS if any(each.may_be_confirmed for each in counts) else ATTEMPTS):
            return ()
        return (
            [comparison.candidate]
            if any(each.is_steady and each.sightings > 1 for each in counts)
            else comparison.specs
        )

    def _counts(self, comparison: Comparison, facts: Mapping[int, Facts], before: float) -> dict[str, Count]:
        if not (sightings := sightings_in(facts)):
            return {}
        told = [
            retry.noise.get(comparison.name.cell, Noise()) for retry in self.retries if retry.after_attempt < before
        ]
        noise = sum(told, self.noise(comparison, max(facts)))
        # Beside controls that differ in it, a trial that is like one of them says nothing either way.
        untold = Counter(
            name
            for each in facts.values()
            for name in {d.name for d in each.between_controls} - {d.name for d in each.differences}
        )
        trials = sum(not each.unsound for each in facts.values())
        return {
            name: Count(seen, trials - untold[name], noise.strays.get(name, 0), noise.controls)
            for name, seen in sightings.items()
        }

    def _resolve(self, comparison: Comparison, facts: Mapping[int, Facts], before: float = math.inf) -> Resolution:
        if not any(each.breakage or each.broken_promise for each in facts.values()):
            return resolve(facts)
        noise = self.noise(comparison, max(facts)).strays
        if comparison.rules == FIRST_RULES:
            return resolve(facts, noise)
        counts = self._counts(comparison, facts, before)
        also = {name for name, each in counts.items() if each.strays}
        return resolve(facts, {*noise, *also}, {name for name, each in counts.items() if each.is_confirmed})

    def _facts_of(
        self, comparison: Comparison, attempt: int, controls: Sequence[TrialRecord], subject: TrialRecord
    ) -> Facts:
        if not controls:  # The first rules' real-clock sample.
            return Facts(unsound=None if is_sound(subject) else "it did not run soundly")
        if (comparison, attempt) not in self._facts:
            facts = self._read_facts(comparison, attempt, controls, subject)
            if comparison.scenario.generates_calls and not footprint_in(self.records, comparison.candidate):
                facts = replace(facts, incomplete="what the subject has patched could not be read", is_final=True)
            self._facts[comparison, attempt] = with_known_apart(facts, comparison, controls[0], subject)
        return self._facts[comparison, attempt]

    def _read_facts(
        self, comparison: Comparison, attempt: int, controls: Sequence[TrialRecord], subject: TrialRecord
    ) -> Facts:
        between = self._between(*controls) if len(controls) == 2 and all(map(is_sound, controls)) else ()
        if comparison.candidate.site:
            *controls, subject = self._steady(controls, subject)
        if not comparison.check:
            return pair_facts(comparison, controls, subject, between)
        boots, imported = self._boots(attempt), self._server_import
        return boot_facts(comparison, controls, subject, between, boots=boots, server_import=imported)

    def _steady(self, controls: Sequence[TrialRecord], *others: TrialRecord) -> list[TrialRecord]:
        """A checked app's records, less what varies in it by itself."""
        names = {spec.name.id for each in self.comparisons for spec in self.as_run(each).baselines}
        every = (record for record in self.records.values() if record.id in names and is_sound(record))
        return without_chance_facts(every, without_varying(controls, *others))

    def _boots(self, attempt: int) -> bool:
        plain = self.as_run(self.comparisons[0])
        pairs = ((self._record(plain.baselines[0], n), self._record(plain.candidate, n)) for n in range(1, attempt + 1))
        return any(
            control and subject and not why_inactive(plain.candidate, control, subject) for control, subject in pairs
        )

    def _between(self, first: TrialRecord, second: TrialRecord) -> tuple[Difference, ...]:
        key, comparison = (first.id, first.attempt, second.id, second.attempt), self.comparisons[0]
        if key not in self._compared:
            first, second = self._steady([first, second]) if comparison.candidate.site else (first, second)
            self._compared[key] = between_controls(comparison.scenario, first, second, comparison.rules)
        return self._compared[key]
