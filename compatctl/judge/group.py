"""Judges comparisons that share their trials, and says which trials they still need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from compatctl.judge.attempts import ATTEMPTS, Resolution, resolve
from compatctl.judge.boot import applies_promise, boot_facts
from compatctl.judge.facts import is_sound, pair_facts, why_inactive
from compatctl.judge.known import with_known_apart
from compatctl.judge.promises import between_controls
from compatctl.judge.table import Facts
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import RetryRecord, TrialRecord


class GroupJudge:
    def __init__(
        self,
        comparisons: Sequence[Comparison],
        records: Iterable[TrialRecord | RetryRecord] = (),
        server_import: ServerImportResult | None = None,
    ) -> None:
        """Boot checks rest on the plain boot, which must come first."""
        self.comparisons, self._server_import = comparisons, server_import
        self.records: dict[tuple[str, int], TrialRecord] = {}
        self._most_attempts = ATTEMPTS
        self._compared: dict[tuple[str, int, str, int], tuple[Difference, ...]] = {}
        self._facts: dict[tuple[Comparison, int], Facts] = {}
        for record in records:
            self.add(record)

    def add(self, record: TrialRecord | RetryRecord) -> None:
        if isinstance(record, RetryRecord):
            self._most_attempts = max(self._most_attempts, record.after_attempt + ATTEMPTS)
        else:
            self.records.setdefault((record.id, record.attempt), record)

    @property
    def last_attempt(self) -> int:
        return max((attempt for _, attempt in self.records), default=0)

    def record(self, spec: TrialSpec, attempt: int) -> TrialRecord | None:
        return self.records.get((spec.name.id, attempt))

    def next_trials(self) -> tuple[int, list[TrialSpec]]:
        """The attempt to make and its trials that have no record yet; no trials once the group is done."""
        for attempt in range(1, self._most_attempts + 1):
            wanted = {spec.name: spec for each in self.comparisons if self._needs(each, attempt) for spec in each.specs}
            if missing := [spec for spec in wanted.values() if not self.record(spec, attempt)]:
                return attempt, sorted(missing, key=lambda spec: not spec.name.is_control)
        return 0, []

    def resolution(self, comparison: Comparison, before: int | None = None) -> Resolution:
        numbers = range(1, before or self.last_attempt + 1)
        attempts = [attempt for attempt in numbers if all(self.record(spec, attempt) for spec in comparison.specs)]
        facts = {attempt: self._facts_of(comparison, attempt) for attempt in attempts}
        is_accused = any(found.breakage or found.broken_promise for found in facts.values())
        resolution = resolve(facts, self._noise(comparison, attempts) if is_accused else ())
        control, subject = (self.record(comparison.specs[side], resolution.attempt or 0) for side in (0, -1))
        return replace(resolution, control=control, subject=subject)

    def compared_controls(self, comparison: Comparison) -> tuple[int, tuple[Difference, ...]] | None:
        """The first attempt in which both controls ran soundly, and how they differed in it."""
        for attempt in range(1, self.last_attempt + 1):
            records = [self.record(spec, attempt) for spec in comparison.baselines]
            if len(sound := [record for record in records if record and is_sound(record)]) == 2:
                return attempt, self._between(*sound)
        return None

    def _needs(self, comparison: Comparison, attempt: int) -> bool:
        if not comparison.baselines:
            earlier = (self.record(comparison.candidate, number) for number in range(1, attempt))
            return not any(record and is_sound(record) for record in earlier)
        return attempt == 1 or not self.resolution(comparison, before=attempt).is_settled

    def _facts_of(self, comparison: Comparison, attempt: int) -> Facts:
        if (comparison, attempt) not in self._facts:
            *controls, subject = (self.records[spec.name.id, attempt] for spec in comparison.specs)
            between = self._between(*controls) if len(controls) == 2 and all(map(is_sound, controls)) else ()
            if comparison.check:
                boots, imported = self._boots(attempt), self._server_import
                facts = boot_facts(comparison, controls, subject, between, boots=boots, server_import=imported)
            else:
                facts = pair_facts(comparison, controls, subject, between)
            self._facts[comparison, attempt] = with_known_apart(facts, comparison, controls[0], subject)
        return self._facts[comparison, attempt]

    def _boots(self, attempt: int) -> bool:
        plain = self.comparisons[0]
        pairs = ((self.record(plain.baselines[0], n), self.record(plain.candidate, n)) for n in range(1, attempt + 1))
        return any(
            control and subject and not why_inactive(plain.candidate, control, subject) for control, subject in pairs
        )

    def _noise(self, comparison: Comparison, attempts: list[int]) -> set[str]:
        records = (self.records[spec.name.id, attempt] for attempt in attempts for spec in comparison.baselines)
        # A check that is judged in spite of a slip needs its late controls to speak for the subject too.
        sound = [r for r in records if is_sound(r) or (not applies_promise(comparison) and r.ending == "completed")]
        return {found.name for other in sound[1:] for found in self._between(sound[0], other)}

    def _between(self, first: TrialRecord, second: TrialRecord) -> tuple[Difference, ...]:
        key = first.id, first.attempt, second.id, second.attempt
        if key not in self._compared:
            self._compared[key] = between_controls(self.comparisons[0].scenario, first, second)
        return self._compared[key]
