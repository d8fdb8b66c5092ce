"""Judges comparisons that share their trials, and says which trials they still need."""

import math
from collections.abc import Iterable, Sequence

from compatctl.judge.attempts import Resolution
from compatctl.judge.comparer import Finding, compare, keys_of
from compatctl.judge.facets.schedule import first_differing_event
from compatctl.judge.facts import Gap, is_sound, why_inactive
from compatctl.judge.hollow import shows_activity
from compatctl.judge.keys import Sides
from compatctl.judge.pair import Circumstances, Judged, judge_pair
from compatctl.plan.spec import Comparison, TrialSpec
from compatctl.programs.choosing import with_programs
from compatctl.records.calls import Footprint
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import NOT_RECORDED, CauseRecord, ConfirmedRecord, GroupRecord, RetryRecord, TrialRecord

SURVEYS = (0, -1)
"""The attempts in which a footprint is looked for. They are not judged."""


def _needs_real_clock(comparison: Comparison, record: TrialRecord) -> bool:
    """A wait on the clock within one task never ends in virtual time, and a step may wait on real frames."""
    is_real_app = comparison.candidate.site is not None
    if record.ending in ("hung", "needs-real-clock") or (record.ending == "crashed" and is_real_app):
        return record.id in (spec.name.id for spec in (*comparison.specs, *comparison.clean))
    # On a bad network an app asks for what was never recorded, on either clock.
    is_a_controls = record.id in (spec.name.id for spec in comparison.clean or comparison.baselines)
    # It was recorded on the real clock, where its timers may have come between other steps.
    has_missed = record.ending in ("missed-step", "boot-failed") or any(NOT_RECORDED in e for e in record.unanswered)
    return is_a_controls and is_real_app and has_missed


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
        self.traced: list[CauseRecord] = []
        self._confirmed_elsewhere = frozenset[tuple[str, str]]()
        self._on_real_clock: dict[Comparison, Comparison] = {}
        self._judged: dict[tuple[object, ...], Judged] = {}
        for record in records:
            self.add(record)

    def add(self, record: GroupRecord) -> None:
        if isinstance(record, CauseRecord):
            self.traced.append(record)
        elif isinstance(record, RetryRecord):
            self.retries.append(record)
        elif isinstance(record, ConfirmedRecord):
            self._confirmed_elsewhere |= set(record.differences)
        else:
            self.records.setdefault((record.id, record.attempt), record)
            for each in self.comparisons if record.clock == "virtual" and record.attempt > 0 else ():
                if _needs_real_clock(each, record):
                    self._on_real_clock.setdefault(each, each.on_real_clock())

    def supposing(self, records: Iterable[TrialRecord]) -> "GroupJudge":
        """Another judge, which has these records too."""
        return GroupJudge(self.comparisons, [*self.records.values(), *self.retries, *records], self._server_import)

    def in_doubt(self) -> set[tuple[str, str]]:
        """The name and fingerprint of each difference that is still to be confirmed, here or elsewhere."""
        undecided = (
            each for each in map(self._judge, map(self.as_run, self.comparisons)) if not each.weighed.confirmed
        )
        return {found.identity for each in undecided for found in each.weighed.doubtful} - self._confirmed_elsewhere

    def has_plainly_passed(self) -> bool:
        return all(each.verdict == "pass" for each in map(self.resolution, self.comparisons))

    @property
    def last_attempt(self) -> int:
        return max((each.attempt for each in self.records.values() if not each.is_reused), default=0)

    def as_run(self, comparison: Comparison) -> Comparison:
        return self._on_real_clock.get(comparison, comparison)

    def resolution(self, comparison: Comparison) -> Resolution:
        return self._judge(self.as_run(comparison)).resolution

    def next_trials(self) -> tuple[int, list[TrialSpec]]:
        """The attempt to make and its trials that have no record yet; no trials once the group is done."""
        if self.comparisons[0].doubt.startswith("not measured"):
            return 0, []
        unsurveyed = [spec for each in self.comparisons for spec in self._to_survey(each) if not self.footprint(spec)]
        for attempt in SURVEYS:
            if specs := {spec.name: spec for spec in unsurveyed if (spec.name.id, attempt) not in self.records}:
                return attempt, [spec.as_survey() for spec in specs.values()]
        for attempt in dict.fromkeys((max(1, self.last_attempt), self.last_attempt + 1)):
            if lacking := [spec for spec in self._wanted(attempt) if (spec.name.id, attempt) not in self.records]:
                return attempt, lacking
        return 0, []

    def footprint(self, spec: TrialSpec) -> Footprint | None:
        surveys = filter(None, (self.records.get((spec.name.id, attempt)) for attempt in SURVEYS))
        return next(
            (Footprint.model_validate(r.measured["footprint"]) for r in surveys if "footprint" in r.measured), None
        )

    def compared_controls(self, comparison: Comparison) -> tuple[int, tuple[Difference, ...]] | None:
        """The attempt by which two controls had run soundly, and how the controls differ."""
        sound = [
            each
            for each in self.records_of(self.as_run(comparison).baselines)
            if is_sound(each) and not each.is_partial
        ]
        if len(sound) < 2:
            return None
        is_exact = sound[0].clock == "virtual" and not comparison.candidate.site
        events = first_differing_event(*sound[:2]) if is_exact else ()
        return sound[1].attempt, (*events, *self.resolution(comparison).between_controls)

    def differences_in(self, comparison: Comparison, trial: TrialRecord) -> list[Difference]:
        """Of a trial that is no attempt. It may slip, since no verdict rests on it."""
        controls = sorted(filter(is_sound, self.records_of(comparison.baselines)), key=lambda each: each.is_partial)
        sides = Sides(comparison, [*controls, trial], len(controls))
        return [each.difference for each in compare(sides, keys_of(sides), lambda _: False).findings]

    def records_of(self, specs: Sequence[TrialSpec], before: float = math.inf) -> list[TrialRecord]:
        """In the order of their attempts."""
        names = [spec.name.id for spec in specs]
        own = (
            each for each in self.records.values() if each.id in names and (0 < each.attempt < before or each.is_reused)
        )
        return sorted(own, key=lambda each: (each.attempt, names.index(each.id)))

    def whole_records_of(self, specs: Sequence[TrialSpec], before: float = math.inf) -> list[TrialRecord]:
        """The first sound one of each."""
        whole = ([r for r in self.records_of([each], before) if is_sound(r) and not r.is_partial] for each in specs)
        return [own[0] for own in whole if own]

    def _judge(self, comparison: Comparison, before: float = math.inf) -> Judged:
        controls, subjects = (
            self.records_of(comparison.baselines, before),
            self.records_of([comparison.candidate], before),
        )
        gap = self._gap_by_survey(comparison)
        known = Circumstances(self._boots(before), self._server_import, gap, self._confirmed_elsewhere)
        clean = self.whole_records_of(comparison.clean, before)
        if (key := (comparison, len(controls), len(subjects), len(clean), known)) not in self._judged:
            self._judged[key] = judge_pair(comparison, controls, subjects, known, clean)
        return self._judged[key]

    def _wanted(self, attempt: int) -> list[TrialSpec]:
        """By what the earlier attempts showed, so that the answer stays the same while this one is being made."""
        granted = max((retry.after_attempt for retry in self.retries if retry.after_attempt < attempt), default=0)
        specs, undecided = dict[str, TrialSpec](), list[Judged]()
        for comparison in map(self.as_run, self.comparisons):
            judged = self._judge(comparison, attempt)
            made = sum(each.attempt > granted for each in self.records_of([comparison.candidate], attempt))
            if not judged.resolution.is_settled and made < judged.weighed.attempts:
                undecided.append(judged)
                wanted = comparison.specs if judged.weighed.needs_controls else [comparison.candidate]
                lacking = [each for each in comparison.clean if not self.whole_records_of([each], attempt)]
                specs |= {spec.name.id: spec for spec in (*lacking, *wanted)}
        doubtful = [finding for each in undecided for finding in each.weighed.doubtful]
        is_whole = any(each.needs_a_whole_trial for each in undecided)
        ordered = sorted(specs.values(), key=lambda spec: not spec.name.is_control)
        if ordered and self.comparisons[0].scenario.generates_calls:
            footprints = tuple(filter(None, (self.footprint(each.candidate) for each in self.comparisons)))
            is_whole = is_whole or any(each.key.facet != "call" for each in doubtful)
            return with_programs(ordered, footprints, [each.difference for each in doubtful], is_whole=is_whole)
        return ordered if is_whole else [self._narrowed(spec, doubtful) for spec in ordered]

    def _narrowed(self, spec: TrialSpec, doubtful: Sequence[Finding]) -> TrialSpec:
        """Only what differed is tried again: those checks, or the steps up to the last that showed something new."""
        keys = [each.key for each in doubtful]
        facets = {key.facet for key in keys}
        if spec.backend.scenario.runs_code and "check" in facets and facets <= {"check", "error"}:
            every = {check.name for each in self.records.values() for check in each.checks}
            skipped = sorted(every - {key.locator for key in keys})
            return spec.but(skipped_checks=tuple(skipped), is_partial=True, ends="acted")
        steps = [
            key.step if key.step is not None and key.facet not in ("request", "error") else math.inf for key in keys
        ]
        if spec.site and not spec.site.test and (last := max(steps)) <= len(spec.steps):
            return spec.but(steps=spec.steps[: int(last)], is_partial=True, ends="acted")
        return spec

    def _to_survey(self, comparison: Comparison) -> Sequence[TrialSpec]:
        spec = comparison.candidate
        if comparison.scenario.generates_calls:
            return [spec]
        loaded = spec.subject
        is_unwatched = loaded and loaded.has_packages and not (loaded.definition.probe or loaded.definition.active_when)
        if not is_unwatched or comparison.boot_check not in (None, "boot"):
            return ()
        own = self.as_run(comparison)
        pairs = zip(self.records_of(own.baselines[:1]), self.records_of([own.candidate]), strict=False)
        seems_idle = [not shows_activity(one, other) for one, other in pairs if is_sound(one) and is_sound(other)]
        return (comparison.baselines[0], spec) if seems_idle[:1] == [True] else ()

    def _gap_by_survey(self, comparison: Comparison) -> Gap | None:
        footprints = [self.footprint(spec) for spec in self._to_survey(comparison)]
        if not all(footprints):
            return Gap("what the subject has patched could not be read", is_final=True)
        if len(seen := [each.activity for each in footprints if each]) > 1 and seen[0] == seen[1]:
            idle = (
                "the subject installs packages, but showed no activity of any kind; does its entry start the library?"
            )
            return Gap(idle, is_final=True)
        return None

    def _boots(self, before: float) -> bool:
        plain = self.as_run(self.comparisons[0])
        pairs = zip(
            self.records_of(plain.baselines[:1], before), self.records_of([plain.candidate], before), strict=False
        )
        return not plain.boot_check or any(
            not why_inactive(plain.candidate, control, subject) for control, subject in pairs
        )
