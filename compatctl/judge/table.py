"""The verdict of one attempt at a pair: the first rule that fits."""

from dataclasses import dataclass
from enum import Enum

from compatctl.records.summary import Difference
from compatctl.values import Verdict


class Rule(Enum):
    UNSOUND = "the harness or a control broke, slipped, missed a step, or was wrong with no latent bug"
    SUBJECT_BROKE = "only the subject's build, boot or trial crashed, hung or raised an error"
    INACTIVE = "the subject was not active"
    CONTROLS_DIFFER = "the two controls differ"
    PROMISE_BROKEN = "the promise is broken"
    INCOMPLETE = "not all of it could be recorded"
    KEPT = "the promise is kept"

    @property
    def verdict(self) -> Verdict:
        if self is Rule.KEPT:
            return "pass"
        return "fail" if self in (Rule.SUBJECT_BROKE, Rule.PROMISE_BROKEN) else "inconclusive"


@dataclass(frozen=True)
class Facts:
    """What one attempt showed. The differences that the user has declared as known are apart from the rest."""

    unsound: str | None = None
    breakage: tuple[Difference, ...] = ()
    inactive: str | None = None
    between_controls: tuple[Difference, ...] = ()
    broken_promise: tuple[Difference, ...] = ()
    incomplete: str | None = None
    known: tuple[Difference, ...] = ()
    not_measured: bool = False
    """The reason for `unsound` or `inactive` is a condition that did not hold."""
    is_final: bool = False
    """Another attempt could not show anything else."""
    is_told_from_noise: bool = False
    """`broken_promise` has only what differs from every control, and so counts even where they differ elsewhere."""

    @property
    def rule(self) -> Rule:
        rules = (
            (Rule.UNSOUND, self.unsound),
            (Rule.SUBJECT_BROKE, self.breakage),
            (Rule.INACTIVE, self.inactive),
            (Rule.CONTROLS_DIFFER, self.between_controls and not self._own),
            (Rule.PROMISE_BROKEN, self.broken_promise),
            (Rule.INCOMPLETE, self.incomplete),
        )
        return next((rule for rule, fits in rules if fits), Rule.KEPT)

    @property
    def _own(self) -> tuple[Difference, ...]:
        return self.broken_promise if self.is_told_from_noise or not self.between_controls else ()

    @property
    def differences(self) -> tuple[Difference, ...]:
        """Those that count against the subject."""
        if self.rule.verdict != "fail":
            return ()
        return self.breakage + self._own
