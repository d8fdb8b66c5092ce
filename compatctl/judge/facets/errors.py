"""Errors that one side raised and the other did not."""

from collections.abc import Collection, Iterator

from compatctl.judge import normalise
from compatctl.judge.differences import difference, distinct
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

NO_ERROR = "no such error"
# Any other class could be the subject's own, and a difference's name must not depend on the subject.
_STANDARD_ERRORS = frozenset(
    "Error EvalError RangeError ReferenceError SyntaxError TypeError URIError AggregateError AbortError "  # noqa: SIM905
    "InvalidStateError NetworkError NotAllowedError SecurityError TimeoutError DataCloneError".split()
)


def new_errors(controls: Collection[TrialRecord], subject: TrialRecord) -> tuple[Difference, ...]:
    usual = {normalise.error_key(error) for control in controls for error in control.errors}
    found = []
    for kind, name, message in map(normalise.error_key, subject.errors):
        if (kind, name, message) not in usual:
            locator = f"{kind}-{name}" if kind == "csp" or name in _STANDARD_ERRORS else kind
            found.append(difference("error", locator, NO_ERROR, f"{name}: {message}" if name else message))
    return distinct(found)


def lost_errors(control: TrialRecord, subject: TrialRecord) -> Iterator[Difference]:
    return (difference("error", each.locator, each.subject, each.control) for each in new_errors([subject], control))
