"""From what the attempts at a pair have shown to its verdict, and to whether it needs another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from compatctl.judge.comparer import Compared, Finding
from compatctl.judge.keys import Key
from compatctl.records.summary import Difference, KeyCounts, Varying
from compatctl.records.trial import TrialRecord
from compatctl.values import Verdict

ATTEMPTS, ATTEMPTS_IF_SELDOM, MOST_ATTEMPTS = 3, 7, 14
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


def weigh(compared: Compared, *, is_real_app: bool) -> Weighed:
    weighed, rivals = Weighed(), dict[tuple[str, bool], int]()
    for finding in _one_for_each_difference(compared.findings):
        key, count = finding.key, finding.count
        if (kind := (key.facet, key.is_firm)) not in rivals:
            rivals[kind] = compared.rivals_of(key)
        # One odd trial among several is what any control may be, where the app is known to be unsteady.
        may_stray = rivals[kind] > 0 or key.is_loose or (is_real_app and not key.is_firm)
        is_an_accident = count.sightings == 1 and count.trials >= (ATTEMPTS if may_stray else ATTEMPTS_IF_SELDOM)
        if count.is_confirmed(is_firm=key.is_firm, rivals=rivals[kind]):
            weighed.confirmed.append(finding)
        elif (count.strays and not count.is_usual) or (is_an_accident and (may_stray or is_real_app)):
            weighed.chance.append(key)
        else:
            weighed.doubtful.append(finding)
            is_worth_more = count.sightings > 1 or is_real_app
            attempts = MOST_ATTEMPTS if count.is_usual else ATTEMPTS_IF_SELDOM if is_worth_more else ATTEMPTS
            weighed.attempts = max(weighed.attempts, attempts)
    weighed.needs_controls = not any(
        each.count.is_steady
        and each.count.controls >= (4 if each.key.is_firm else 6)
        and not rivals[each.key.facet, each.key.is_firm]
        for each in weighed.doubtful
    )
    if weighed.confirmed:  # What came with it each time is part of it.
        sure = {id(each) for each in weighed.confirmed} | {
            id(e) for e in weighed.doubtful if e.count.is_steady and e.count.trials > 1
        }
        weighed.confirmed = [each for each in compared.findings if id(each) in sure]
    return weighed


def _one_for_each_difference(findings: Sequence[Finding]) -> list[Finding]:
    """A change that lasts for many steps, or shows in many programs, is tried again where it is plainest."""
    best: dict[tuple[str, str], Finding] = {}
    for each in findings:
        other = best.setdefault(name := (each.difference.name, each.difference.fingerprint), each)
        if _strength(each) > _strength(other):
            best[name] = each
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
