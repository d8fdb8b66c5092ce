"""Judges one comparison from the records that it has so far."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from compatctl.judge import attempts
from compatctl.judge.attempts import Resolution, Weighed, weigh, why_uncomparable
from compatctl.judge.boot import boot_differences, why_idle
from compatctl.judge.comparer import Compared, Finding, compare, keys_of
from compatctl.judge.differences import distinct
from compatctl.judge.endings import Clean
from compatctl.judge.facets.calls import with_shortest_code
from compatctl.judge.facets.errors import BREAKAGES, error_keys
from compatctl.judge.facts import Gap, control_fault, harness_fault, why_incomplete
from compatctl.judge.hollow import why_failing, why_hollow
from compatctl.judge.keys import UNSEEN, Key, Sides
from compatctl.judge.known import is_excused, is_listed, wrong_ending
from compatctl.judge.mends import keys_beside_clean
from compatctl.judge.oracle import what_is_wrong
from compatctl.plan.spec import Comparison
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference, KeyCounts, Varying
from compatctl.records.trial import TrialRecord
from compatctl.values import clip, first_unequal

MOST_BETWEEN_CONTROLS = 10
MOST_KEYS_MASKED_BESIDE = 30


@dataclass(frozen=True)
class Circumstances:
    """What other trials have shown."""

    boots: bool = True
    server_import: ServerImportResult | None = None
    gap: Gap | None = None
    confirmed_elsewhere: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True)
class Judged:
    resolution: Resolution
    weighed: Weighed
    needs_a_whole_trial: bool = True


def judge_pair(
    comparison: Comparison,
    controls: Sequence[TrialRecord],
    subjects: Sequence[TrialRecord],
    known: Circumstances,
    clean: Sequence[TrialRecord] = (),
) -> Judged:
    """The records are in the order of their attempts. `clean` are those of a bad network's clean controls."""
    if not subjects:
        reason = comparison.doubt or "it did not run"
        return Judged(Resolution("inconclusive", reason, not_measured=reason.startswith("not measured")), Weighed())
    fault = partial(harness_fault, timing_matters=comparison.boot_check != "ssr")
    last = subjects[-1]
    # Masks that were made with a key that has been lost cannot be compared with later ones.
    key = next((each.masked_with for each in (*subjects[::-1], *controls[::-1]) if each.masked_with), "")
    gaps = {id(each): fault(each) or control_fault(comparison, each) for each in controls}
    gaps |= {id(each): fault(each) for each in subjects}
    usable, trials = (
        [e for e in side if not gaps[id(e)] and e.masked_with in ("", key)] for side in (controls, subjects)
    )
    whole = [each for each in usable if not each.is_partial]
    if len({each.id for each in whole}) < len(comparison.baselines) or not trials:
        gap = next(filter(None, (gaps[id(each)] for each in reversed(subjects if not trials else controls))), None)
        if not gap and any(each.masked_with not in ("", key) for each in (*controls, *subjects)):
            gap = Gap("its secrets were masked with another key, since secrets.json was lost")
        gap = gap or Gap("its controls did not run")
        return Judged(_undecided(gap, whole[0] if whole else next(reversed(controls), None), last), Weighed())
    if len(clean) < len(comparison.clean):
        return Judged(_undecided(Gap("a control did not complete on a clean network"), whole[0], last), Weighed())
    broken = [each for each in controls if each.ending in BREAKAGES and not fault(each)]
    ordered = [*whole, *(each for each in usable if each.is_partial), *broken]
    judged = _Pair(Sides(comparison, [*ordered, *trials], len(ordered)), whole, known, clean).judged()
    lost = {each.attempt for each in (*controls, *subjects) if gaps[id(each)]}
    faults = len(lost) if judged.resolution.verdict == "pass" else 0
    return replace(judged, resolution=replace(judged.resolution, cleared_faults=faults))


def _undecided(gap: Gap, control: TrialRecord | None, subject: TrialRecord) -> Resolution:
    return Resolution(
        "inconclusive",
        gap.reason,
        subject.attempt,
        not_measured=gap.not_measured,
        is_settled=gap.is_final,
        control=control,
        subject=subject,
    )


class _Pair:
    def __init__(
        self, sides: Sides, controls: Sequence[TrialRecord], known: Circumstances, clean: Sequence[TrialRecord]
    ) -> None:
        self._clean = clean
        self._sides, self._comparison, self._controls, self._known = sides, sides.comparison, controls, known
        self._idle = {at: gap for at in sides.subjects if (gap := self._why_idle(sides.records[at]))}
        # A clean attempt does not clear what the subject did in one where it failed to start.
        idle = self._idle if len(self._idle) == len(sides.subjects) else ()
        may_mend = clean and not sides.is_transparent
        keys, has_mended = keys_beside_clean(sides, clean) if may_mend else (self._keys(), False)
        self._compared: Compared = compare(sides, keys, partial(is_excused, self._comparison), idle)
        if self._compared.excused or has_mended:
            self._compared.findings += compare(sides, self._wrong_endings(), self._ends_as_the_other).findings

    def judged(self) -> Judged:
        compared, site = self._compared, self._comparison.candidate.site
        weighed = weigh(self._sides, compared, self._known.confirmed_elsewhere)
        left_out = [*compared.varying, *weighed.chance]
        resolution = replace(
            self._resolved(weighed),
            known=distinct(compared.excused),
            sighted=distinct(found for each in compared.findings for found in each.sightings.values()),
            keys=KeyCounts(compared=compared.keys.total(), varying=sum(key.weight for key in left_out)),
            varying=tuple(_named(left_out)),
        )
        if not resolution.between_controls:
            shown = [key for key in compared.varying if key.facet != "storage"]  # Frameworks store the time.
            resolution = replace(resolution, between_controls=self._between(shown))
        # Some of a scenario's checks or programs may show a difference only after the others. One that shows
        # each time would settle the pair before that could be confirmed.
        has_missed = self._comparison.scenario.runs_code and not any(each.count.is_steady for each in weighed.doubtful)
        # What lasts for many steps is not to be cleared one step in each attempt.
        # Nor is an error that the checks which were tried again did not raise.
        is_left_over = any(
            each.count.trials < len(self._sides.subjects)
            for each in weighed.doubtful
            if site or each.key.facet == "error"
        )
        return Judged(resolution, weighed, bool(has_missed or is_left_over or not weighed.doubtful))

    def _keys(self) -> Iterator[Key]:
        sides, comparison = self._sides, self._comparison
        # `ssr` shares its trials with `boot`, which answers for the rest.
        keys = (
            (key for key in error_keys(sides) if key.is_breakage and key.facet == "error")
            if comparison.boot_check == "ssr"
            else keys_of(sides)
        )
        own = partial(boot_differences, comparison, self._known.server_import)
        return chain(
            keys, sides.beside_the_first(own, only_subjects=True, is_firm=True) if comparison.boot_check else ()
        )

    def _why_idle(self, subject: TrialRecord) -> Gap | None:
        known = self._known
        if subject.ending != "completed":
            return None
        if why := why_idle(self._comparison, self._controls[0], subject, known.server_import, boots=known.boots):
            return None if subject.is_partial else Gap(why)
        return (
            Gap(f"not measured: {subject.conditions_unmet[0]}", not_measured=True) if subject.conditions_unmet else None
        )

    def _wrong_endings(self) -> Iterator[Key]:
        """Neither a known entry nor a mend excuses an ending that only the subject gets wrong."""
        scenario = self._comparison.scenario
        clean = Clean(scenario, self._clean, is_real_app=self._comparison.candidate.site is not None)

        def differ(control: TrialRecord, subject: TrialRecord) -> Iterator[tuple[str, Difference]]:
            if self._clean:
                usual, found = clean.ending_of(control), clean.ending_of(subject)
                if usual.kind in ("right", "honest") and found.kind == "wrong":
                    yield "", wrong_ending(found.why)
            elif not what_is_wrong(scenario, control) and (wrong := what_is_wrong(scenario, subject)):
                yield "", wrong_ending(wrong)

        return self._sides.beside_the_first(differ, only_subjects=True, is_firm=True)

    def _ends_as_the_other(self, found: Difference) -> bool:
        return is_listed(replace(self._comparison, known=()), found)

    def _resolved(self, weighed: Weighed) -> Resolution:
        is_broken = any(each.key.is_breakage for each in (*weighed.confirmed, *weighed.doubtful))
        is_cut_short = any(self._sides.records[at].ending in BREAKAGES for at in self._sides.subjects)
        # How an app shows that its backend is dead says nothing of the subject.
        if (
            self._comparison.candidate.site
            and not is_cut_short
            and (why := why_failing(self._comparison, (self._clean or self._controls)[0]))
        ):
            return _undecided(Gap(why, is_final=True), self._controls[0], self._sides.records[-1])
        if weighed.confirmed:
            reason = attempts.SUBJECT_BROKE if is_broken else attempts.PROMISE_BROKEN
            return replace(self._showing(weighed.confirmed), verdict="fail", reason=reason, is_settled=True)
        if weighed.doubtful:
            is_repeated = any(each.count.sightings > 1 for each in weighed.doubtful)
            return replace(
                self._showing(weighed.doubtful), reason=attempts.SEEN_SELDOM if is_repeated else attempts.SEEN_ONCE
            )
        sides, comparison, control = self._sides, self._comparison, self._controls[0]
        gaps = {at: self._gap_in(at) for at in sides.subjects if not sides.records[at].is_partial}
        at = next((at for at, gap in gaps.items() if not gap), max(gaps, default=sides.controls))
        subject, gap = sides.records[at], gaps.get(at, Gap("no whole trial counted")) or self._known.gap
        if not gap and (why := comparison.doubt or why_hollow(comparison, self._clean or self._controls)):
            gap = Gap(
                why, is_final=bool(comparison.doubt or (comparison.candidate.site and control.clock == "virtual"))
            )
        if not gap and (uncomparable := why_uncomparable(self._compared)):
            return replace(
                _undecided(Gap(uncomparable[0]), control, subject), between_controls=self._between(uncomparable[1])
            )
        if gap:
            return _undecided(gap, control, subject)
        return Resolution("pass", "", subject.attempt, is_settled=True, control=control, subject=subject)

    def _gap_in(self, at: int) -> Gap | None:
        subject = self._sides.records[at]
        if subject.ending in BREAKAGES:  # It was never compared, and knowing why does not make it a pass.
            return Gap(f"error:{BREAKAGES[subject.ending]} in the subject's trial left nothing to compare")
        why = why_incomplete(self._comparison, self._controls[0], subject)
        return self._idle.get(at) or (Gap(why) if why else None)

    def _showing(self, findings: Sequence[Finding]) -> Resolution:
        records, seen = self._sides.records, findings[0].sightings
        at = next((at for at in seen if records[at].attempt == attempts.PHOTOGRAPHED), min(seen))
        subject = records[at]
        beside = (
            each
            for each in records[: self._sides.controls]
            if each.attempt == subject.attempt and each.ending == "completed"
        )
        control = next(beside, self._controls[0])
        found = distinct(
            chain(
                (each.sightings.get(at, each.difference) for each in findings),
                *(e.sightings.values() for e in findings),
            )
        )
        found = tuple(with_shortest_code(each, control, subject) if each.facet == "call" else each for each in found)
        return Resolution("inconclusive", "", subject.attempt, found, control=control, subject=subject)

    def _between(self, keys: Sequence[Key]) -> tuple[Difference, ...]:
        return distinct(key.told(*_two_that_differ(key)) for key in keys[:MOST_BETWEEN_CONTROLS])


def _two_that_differ(key: Key) -> tuple[int, int]:
    seen = [at for at, value in enumerate(key.values) if value is not UNSEEN]
    return seen[0], seen[first_unequal([key.values[at] for at in seen], [key.values[seen[0]]] * len(seen)) or 0]


def _named(keys: Sequence[Key]) -> Iterator[Varying]:
    by_place: dict[str, list[Key]] = defaultdict(list)
    for key in (each for each in keys if each.facet != "call"):
        by_place[f"{key.facet}: {key.selector or key.place or key.locator}"].append(key)
    for what, own in by_place.items():
        found = own[0].told(*_two_that_differ(own[0]))
        example = f"{clip(found.control, 80)} / {clip(found.subject, 80)}"
        keys_by_step = Counter[int | None]()
        for key in own:
            keys_by_step[key.step] += key.weight
        # A mask for one attribute of a table would hide all of its rows.
        is_small = own[0].selected_keys <= max(MOST_KEYS_MASKED_BESIDE, 2 * max(keys_by_step.values()))
        mask = own[0].selector if own[0].facet == "dom" and is_small else ""
        yield Varying(what=what, keys=keys_by_step.total(), example=example, mask=mask)
