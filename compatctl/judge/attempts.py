"""From the attempts at a pair to its verdict."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from compatctl.judge.shown import first_of_each
from compatctl.judge.table import Facts, Row
from compatctl.records.base import Verdict
from compatctl.records.summary import Difference

ATTEMPTS = 3


@dataclass(frozen=True)
class Resolution:
    verdict: Verdict
    reason: str = ""
    attempt: int | None = None
    """The one that shows the verdict best."""
    differences: tuple[Difference, ...] = ()
    known: tuple[Difference, ...] = ()
    between_controls: tuple[Difference, ...] = ()
    cleared_faults: int = 0
    not_measured: bool = False
    is_settled: bool = False


def resolve(attempts: Mapping[int, Facts], noise: Collection[str] = ()) -> Resolution:
    """`noise` names what differed between controls of any two attempts, and so cannot convict the subject."""
    if not attempts:
        return Resolution("inconclusive", "it did not run")
    sightings = Counter(name for facts in attempts.values() for name in {found.name for found in facts.differences})
    confirmed = {name for name, count in sightings.items() if count >= 2 and name not in noise}
    for number, facts in attempts.items():
        if shown := tuple(found for found in facts.differences if found.name in confirmed):
            # The first re-run is the one with screenshots.
            best = 2 if 2 in attempts and attempts[2].differences else number
            every = first_of_each(
                (*shown, *(d for f in attempts.values() for d in f.differences if d.name in confirmed))
            )
            return Resolution("fail", facts.row.value, best, every, facts.known, is_settled=True)
    for number, facts in attempts.items():
        if facts.differences:
            is_noise = all(found.name in noise for found in facts.differences)
            reason = "the controls differ in the same way" if is_noise else "a difference was seen in one attempt only"
            return Resolution("inconclusive", reason, number, facts.differences, facts.known)
    for earlier, (number, facts) in enumerate(attempts.items()):
        if facts.row is Row.KEPT:
            return Resolution("pass", "", number, known=facts.known, cleared_faults=earlier, is_settled=True)
    number, facts = max(attempts.items())
    return Resolution(
        "inconclusive",
        facts.unsound or facts.inactive or facts.row.value,
        number,
        between_controls=facts.between_controls if facts.row is Row.CONTROLS_DIFFER else (),
        not_measured=facts.not_measured,
        is_settled=facts.is_final,
    )
