"""From what the attempts at a pair have shown to its verdict, and to whether it needs another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from compatctl.judge.comparer import Compared, Finding
from compatctl.judge.keys import Key, Sides
from compatctl.judge.noise import Noise
from compatctl.records.summary import Difference, KeyCounts, Varying
from compatctl.records.trial import TrialRecord
from compatctl.values import Verdict

ATTEMPTS, ATTEMPTS_IF_SELDOM, MOST_ATTEMPTS = 3, 7, 14
LEAST_RIVALS_IF_IT_VARIES = 4
PHOTOGRAPHED = 2
SUBJECT_BROKE = "something broke only with the subject"
PROMISE_BROKEN = "the promise is broken"
CONTROLS_DIFFER = "the two controls differ"
SEEN_ONCE = "a difference was seen in one attempt only"
SEEN_SELDOM = "a difference was seen too seldom to be told from chance"


@dataclass(frozen=True)
class Resolution:
    verdict: Verdict
    reason: str = ""
    attempt: int | None = None
    """The one that shows the verdict best."""
    differences: tuple[Difference, ...] = ()
    known: tuple[Difference, ...] = ()
    between_controls: tuple[Difference, ...] = ()
    sighted: tuple[Difference, ...] = ()
    """What any attempt showed, confirmed or not."""
    keys: KeyCounts | None = None
    varying: tuple[Varying, ...] = ()
    cleared_faults: int = 0
    not_measured: bool = False
    is_settled: bool = False
    control: TrialRecord | None = None
    subject: TrialRecord | None = None
    """The two records of that attempt."""

    @property
    def names(self) -> set[str]:
        return {found.name for found in self.differences}


@dataclass
class Weighed:
    """A pair's findings, by what their counts allow."""

    confirmed: list[Finding] = field(default_factory=list)
    doubtful: list[Finding] = field(default_factory=list)
    chance: list[Key] = field(default_factory=list)
    attempts: int = ATTEMPTS
    """How many the doubtful ones are worth."""
    needs_controls: bool = True


def weigh(sides: Sides, compared: Compared, confirmed_elsewhere: frozenset[tuple[str, str]]) -> Weighed:
    weighed, rivals_by_kind = Weighed(), dict[tuple[str, bool], int]()
    is_real_app, noise, findings = sides.comparison.candidate.site is not None, Noise(sides, compared), []
    for finding in compared.findings:
        if is_real_app and noise.explains(finding):
            weighed.chance.append(finding.key)
        else:
            findings.append(finding)
    # A real app that varies in anything may also vary in a write or an error.
    varies = is_real_app and bool(compared.varying)
    for finding in _one_for_each_difference(findings):
        key, count = finding.key, finding.count
        is_firm = key.is_firm and not varies
        if (kind := (key.facet, key.is_firm)) not in rivals_by_kind:
            rivals_by_kind[kind] = compared.rivals_of(key)
        may_stray = rivals_by_kind[kind] > 0 or key.is_loose
        rivals = max(rivals_by_kind[kind], LEAST_RIVALS_IF_IT_VARIES if varies else 0)
        if count.is_confirmed(is_firm=is_firm, rivals=rivals):
            weighed.confirmed.append(finding)
        elif _is_chance(finding, may_stray=may_stray, is_real_app=is_real_app):
            weighed.chance.append(key)
        else:
            weighed.doubtful.append(finding)
            attempts = ATTEMPTS_IF_SELDOM if count.sightings > 1 else ATTEMPTS
            weighed.attempts = max(weighed.attempts, MOST_ATTEMPTS if count.is_usual or is_real_app else attempts)
            if count.is_steady and not rivals and count.controls >= (4 if is_firm else 6):
                weighed.needs_controls = False
    if is_real_app and weighed.doubtful and all(each.count.sightings == 1 for each in weighed.doubtful):
        weighed.needs_controls = False  # They are worth their time once it has been seen again.
    each_time = [each for each in weighed.doubtful if each.count.is_steady and each.count.trials > 1]
    is_nothing_new = each_time and all(each.identity in confirmed_elsewhere for each in weighed.doubtful)
    if weighed.confirmed or is_nothing_new:  # What came with it each time is part of it.
        sure = {id(each) for each in (*weighed.confirmed, *each_time)}
        weighed.confirmed = [each for each in findings if id(each) in sure]
    return weighed


def _is_chance(finding: Finding, *, may_stray: bool, is_real_app: bool) -> bool:
    """`may_stray` where the controls vary in other keys of its kind."""
    count = finding.count
    if count.strays:
        return not count.is_usual
    enough = ATTEMPTS if may_stray else ATTEMPTS_IF_SELDOM
    return count.sightings == 1 and count.trials >= enough and (may_stray or is_real_app)


def _one_for_each_difference(findings: Sequence[Finding]) -> list[Finding]:
    """A change that lasts for many steps, or shows in many programs, is tried again where it is plainest."""
    best: dict[tuple[str, str], Finding] = {}
    for each in findings:
        if _strength(each) > _strength(best.setdefault(each.identity, each)):
            best[each.identity] = each
    return list(best.values())


def _strength(finding: Finding) -> tuple[bool, int, int]:
    return finding.count.is_steady, finding.count.sightings, -len(finding.difference.code)


def why_uncomparable(compared: Compared) -> tuple[str, list[Key]] | None:
    """A toast or a prefetch costs a key. A flow has no verdict only where what it is for varies."""
    purposes = [key for key in compared.unsettled if key.is_purpose]
    if any(key.facet != "request" for key in purposes) or 2 * len(purposes) > compared.purposes:
        return CONTROLS_DIFFER, purposes
    content = [key for key in compared.unsettled if key.facet == "dom"]
    return (CONTROLS_DIFFER, content) if 2 * sum(key.weight for key in content) > compared.keys["dom"] else None
