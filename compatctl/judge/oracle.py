"""Whether an app ended right, from its screen and the server's state."""

from compatctl.definitions.scenario import EndState, Oracle, Scenario
from compatctl.judge.differences import canonical
from compatctl.plan.spec import Comparison
from compatctl.records.trial import TrialRecord


def what_is_wrong(scenario: Scenario, record: TrialRecord) -> str | None:
    """None if it ended right. A scenario with no oracle counts as right."""
    oracle = _oracle(scenario, record)
    return _mismatch(oracle.right, record) if oracle else None


def listed_ending(scenario: Scenario, record: TrialRecord) -> EndState | None:
    endings = (oracle.right, *oracle.wrong) if (oracle := _oracle(scenario, record)) else ()
    return next((ending for ending in endings if _mismatch(ending, record) is None), None)


def shows_its_own_bug(scenario: Scenario, record: TrialRecord) -> bool:
    """Whether the screen or the server is as in one of the listed wrong endings, and not as in the right one."""
    if not (oracle := _oracle(scenario, record)):
        return False

    def has(ending: EndState, part: str) -> bool:
        return bool(own := getattr(ending, part)) and not _mismatch(EndState.model_validate({part: own}), record)

    parts = (part for part in ("screen", "server") if not has(oracle.right, part))
    return any(has(ending, part) for part in parts for ending in oracle.wrong)


def other_ending(comparison: Comparison, control: TrialRecord, subject: TrialRecord) -> EndState | None:
    """The listed ending that `never-worse` allows the subject, where the control ends wrong."""
    is_allowed = comparison.promise == "never-worse" and what_is_wrong(comparison.scenario, control)
    return listed_ending(comparison.scenario, subject) if is_allowed else None


def _oracle(scenario: Scenario, record: TrialRecord) -> Oracle | None:
    return Oracle.model_validate(record.oracle) if record.oracle else scenario.oracle


def _mismatch(ending: EndState, record: TrialRecord) -> str | None:
    """The first way in which the trial did not end so."""
    for name, texts in ending.screen.items():
        if (shown := record.screen.get(name)) is None or canonical(shown) != canonical(texts):
            return f"{name} shows {list(shown or ())}, not {list(texts)}"
    for key, value in ending.server.items():
        if (held := canonical(record.server.get(key))) != canonical(value):
            return f"the server's {key} is {held}, not {canonical(value)}"
    return None
