"""Judges one group from its records, and says which trials it still needs."""

from collections.abc import Iterable
from dataclasses import dataclass

from compatctl.judge.attempts import ATTEMPTS, Resolution, resolve
from compatctl.judge.boot import SSR, boot_facts
from compatctl.judge.facts import has_slipped, pair_facts, why_inactive, with_known_apart
from compatctl.judge.promises import between_controls
from compatctl.judge.table import Facts
from compatctl.matrix.trials import CSP_CHECKS, Group, Pair, Trial
from compatctl.records.plan import Plan
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import RetryRecord, TrialRecord


@dataclass(frozen=True)
class Question:
    """What gets a verdict: a pair, or a boot check on one."""

    pair: Pair
    check: str | None = None

    @property
    def cell(self) -> str:
        cell = self.pair.subject.cell
        return cell if self.check is None else f"{cell.rpartition('=')[0]}={self.check}"


class GroupJudge:
    def __init__(
        self,
        plan: Plan,
        group: Group,
        records: Iterable[TrialRecord | RetryRecord] = (),
        server_import: ServerImportResult | None = None,
    ) -> None:
        self.plan, self.group, self._server_import = plan, group, server_import
        self.records: dict[tuple[str, int], TrialRecord] = {}
        self._scenario = plan.scenarios[group.row.scenario].definition
        self._most_attempts = ATTEMPTS
        self._compared: dict[tuple[str, int, str, int], tuple[Difference, ...]] = {}
        self._facts: dict[tuple[Question, int], Facts] = {}
        self.questions = [Question(pair, pair.subject.boot_check) for pair in group.pairs]
        if group.kind == "boot" and plan.apps[group.row.app].definition.server_rendered:
            self.questions.append(Question(group.pairs[0], SSR))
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

    def next_trials(self) -> tuple[int, list[Trial]]:
        """The attempt to make and its trials that have no record yet; no trials once the group is done."""
        for attempt in range(1, self._most_attempts + 1):
            wanted = {t for q in self.questions if self._needs(q, attempt) for t in q.pair.trials}
            if not wanted:
                break
            if missing := [t for t in self.group.trials if t in wanted and (t.id, attempt) not in self.records]:
                return attempt, missing
        return 0, []

    def resolution(self, question: Question, before: int | None = None) -> Resolution:
        pair = question.pair
        attempts = [
            attempt
            for attempt in range(1, before or self.last_attempt + 1)
            if all((trial.id, attempt) in self.records for trial in pair.trials)
        ]
        facts = {attempt: self._facts_of(question, attempt) for attempt in attempts}
        is_accused = any(found.breakage or found.broken_promise for found in facts.values())
        return resolve(facts, self._noise(question, attempts) if is_accused else ())

    def compared_controls(self, pair: Pair) -> tuple[int, tuple[Difference, ...]] | None:
        """The first attempt in which both controls ran soundly, and how they differed in it."""
        for attempt in range(1, self.last_attempt + 1):
            records = [self.records.get((control.id, attempt)) for control in pair.controls]
            if len(sound := [record for record in records if record and _is_sound(record)]) == 2:
                return attempt, self._between(*sound)
        return None

    def _needs(self, question: Question, attempt: int) -> bool:
        if attempt == 1:
            return True
        if self.group.kind == "sample":
            earlier = (self.records.get((question.pair.subject.id, n)) for n in range(1, attempt))
            return not any(record and _is_sound(record) for record in earlier)
        return not self.resolution(question, before=attempt).is_settled

    def _facts_of(self, question: Question, attempt: int) -> Facts:
        if (question, attempt) in self._facts:
            return self._facts[question, attempt]
        trial = question.pair.subject
        *controls, subject = (self.records[each.id, attempt] for each in question.pair.trials)
        if question.check:
            boots, imported = self._boots(attempt), self._server_import
            facts = boot_facts(
                self.plan, question.check, trial, controls[0], subject, boots=boots, server_import=imported
            )
        else:
            between = self._between(*controls) if all(map(_is_sound, controls)) else ()
            facts = pair_facts(self.plan, trial, controls, subject, between)
        self._facts[question, attempt] = with_known_apart(facts, self.plan.known, question.cell)
        return self._facts[question, attempt]

    def _boots(self, attempt: int) -> bool:
        pair = self.group.pairs[0]
        for earlier in range(1, attempt + 1):
            control, subject = (self.records.get((trial.id, earlier)) for trial in pair.trials)
            if control and subject and not why_inactive(self.plan, pair.subject, control, subject):
                return True
        return False

    def _noise(self, question: Question, attempts: list[int]) -> set[str]:
        records = (self.records[control.id, attempt] for attempt in attempts for control in question.pair.controls)
        # Most boot checks are judged in spite of a slip, so their late controls must speak for the subject too.
        forgives_slips = question.check not in (None, *CSP_CHECKS)
        sound = [r for r in records if _is_sound(r) or (forgives_slips and r.ending == "completed")]
        return {found.name for other in sound[1:] for found in self._between(sound[0], other)}

    def _between(self, first: TrialRecord, second: TrialRecord) -> tuple[Difference, ...]:
        key = first.id, first.attempt, second.id, second.attempt
        if key not in self._compared:
            self._compared[key] = between_controls(self._scenario, first, second)
        return self._compared[key]


def _is_sound(record: TrialRecord) -> bool:
    return record.ending == "completed" and not has_slipped(record)
