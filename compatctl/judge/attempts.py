"""From the attempts at a pair to its verdict."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from compatctl.judge.differences import distinct
from compatctl.judge.table import Facts, Rule
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.values import Verdict

ATTEMPTS = 3
PHOTOGRAPHED = 2
_SEEN_ONCE = "a difference was seen in one attempt only"
_SEEN_SELDOM = "a difference was seen too seldom to be told from chance"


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
    cleared_faults: int = 0
    not_measured: bool = False
    is_settled: bool = False
    control: TrialRecord | None = None
    subject: TrialRecord | None = None
    """The two records of that attempt."""

    @property
    def names(self) -> set[str]:
        return {found.name for found in self.differences}


def sightings_in(attempts: Mapping[int, Facts]) -> Counter[str]:
    return Counter(name for facts in attempts.values() for name in {found.name for found in facts.differences})


def resolve(
    attempts: Mapping[int, Facts], noise: Collection[str] = (), confirmed: Collection[str] | None = None
) -> Resolution:
    """`noise` names what also differed between controls. By default two sightings of anything else confirm it."""
    if not attempts:
        return Resolution("inconclusive", "it did not run")
    known = distinct(found for facts in attempts.values() for found in facts.known)
    sightings = sightings_in(attempts)
    if confirmed is None:
        confirmed = {name for name, count in sightings.items() if count >= 2 and name not in noise}
    if confirmed:
        showing = [n for n, facts in attempts.items() if any(found.name in confirmed for found in facts.differences)]
        best = PHOTOGRAPHED if PHOTOGRAPHED in showing else showing[0]
        every = distinct(d for n in (best, *showing) for d in attempts[n].differences if d.name in confirmed)
        return Resolution("fail", attempts[best].rule.value, best, every, known, is_settled=True)
    for number, facts in attempts.items():
        if facts.differences:
            is_noise = all(found.name in noise for found in facts.differences)
            if is_noise and facts.between_controls:
                return Resolution(
                    "inconclusive",
                    Rule.CONTROLS_DIFFER.value,
                    number,
                    known=known,
                    between_controls=facts.between_controls,
                )
            seen = _SEEN_ONCE if max(sightings.values()) == 1 else _SEEN_SELDOM
            reason = "the controls differ in the same way" if is_noise else seen
            return Resolution("inconclusive", reason, number, facts.differences, known)
    for earlier, (clean, facts) in enumerate(attempts.items()):
        if facts.rule is Rule.KEPT:
            doubt = _doubt(attempts, noise, known)
            return doubt or Resolution("pass", "", clean, known=known, cleared_faults=earlier, is_settled=True)
    number, facts = max(attempts.items())
    return Resolution(
        "inconclusive",
        facts.unsound or facts.inactive or (facts.rule is Rule.INCOMPLETE and facts.incomplete) or facts.rule.value,
        number,
        known=known,
        between_controls=facts.between_controls if facts.rule is Rule.CONTROLS_DIFFER else (),
        not_measured=facts.not_measured,
        is_settled=facts.is_final,
    )


def _doubt(attempts: Mapping[int, Facts], noise: Collection[str], known: tuple[Difference, ...]) -> Resolution | None:
    """A clean attempt clears the harness and the controls, not what the subject alone did beside their fault."""
    for number, facts in attempts.items():
        own = tuple(found for found in facts.broken_promise if found.name not in noise)
        if own and not facts.unsound:
            return Resolution(
                "inconclusive", "a difference was seen in an attempt that cannot count", number, own, known
            )
    return None
