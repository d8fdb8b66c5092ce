"""Whether an app ended right, from its screen and the server's state."""

from compatctl.definitions.scenario import EndState, Scenario
from compatctl.judge.normalise import canonical
from compatctl.records.trial import TrialRecord


def mismatch(ending: EndState, record: TrialRecord) -> str | None:
    """The first way in which the trial did not end so."""
    for name, texts in ending.screen.items():
        if record.screen.get(name) != texts:
            return f"{name} shows {list(record.screen.get(name, ()))}, not {list(texts)}"
    for key, value in ending.server.items():
        if canonical(record.server.get(key)) != canonical(value):
            return f"the server's {key} is {canonical(record.server.get(key))}, not {canonical(value)}"
    return None


def what_is_wrong(scenario: Scenario, record: TrialRecord) -> str | None:
    """None if it ended right. A scenario with no oracle counts as right."""
    return mismatch(scenario.oracle.right, record) if scenario.oracle else None


def listed_ending(scenario: Scenario, record: TrialRecord) -> EndState | None:
    endings = (scenario.oracle.right, *scenario.oracle.wrong) if scenario.oracle else ()
    return next((ending for ending in endings if mismatch(ending, record) is None), None)
