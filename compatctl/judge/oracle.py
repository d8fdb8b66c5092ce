"""Whether an app ended right, from its screen and the server's state."""

from pydantic import JsonValue

from compatctl.definitions.scenario import EndState, Scenario
from compatctl.judge.normalise import canonical
from compatctl.masking.masker import MASK, Masker, mask_of, stands_for
from compatctl.masking.scenario import declared_secrets, salt_of, typed_texts
from compatctl.records.trial import TrialRecord


def what_is_wrong(scenario: Scenario, record: TrialRecord) -> str | None:
    """None if it ended right. A scenario with no oracle counts as right."""
    return _mismatch(scenario, scenario.oracle.right, record) if scenario.oracle else None


def listed_ending(scenario: Scenario, record: TrialRecord) -> EndState | None:
    endings = (scenario.oracle.right, *scenario.oracle.wrong) if scenario.oracle else ()
    return next((ending for ending in endings if _mismatch(scenario, ending, record) is None), None)


def _mismatch(scenario: Scenario, ending: EndState, record: TrialRecord) -> str | None:
    """The first way in which the trial did not end so."""
    for name, texts in ending.screen.items():
        shown = record.screen.get(name)
        if shown != texts and (shown is None or not _is_same(list(shown), list(texts), scenario)):
            return f"{name} shows {list(shown or ())}, not {_masker(scenario, record).json(list(texts), name)}"
    for key, value in ending.server.items():
        if not _is_same(held := record.server.get(key), value, scenario):
            return (
                f"the server's {key} is {canonical(held)}, not {canonical(_masker(scenario, record).json(value, key))}"
            )
    return None


def _is_same(one: JsonValue, other: JsonValue, scenario: Scenario) -> bool:
    """Either may have masks: the record has, and so has a plan that is read without its secrets."""
    left, right = canonical(one), canonical(other)
    if left == right or not MASK.search(left + right):
        return left == right
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[key], other[key], scenario) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(_is_same(*pair, scenario) for pair in zip(one, other, strict=True))
    if isinstance(one, str) and isinstance(other, str):
        return stands_for(one, other, salt := salt_of(scenario)) or stands_for(other, one, salt)
    return False


def _masker(scenario: Scenario, record: TrialRecord) -> Masker:
    salt, steps = salt_of(scenario), " ".join(event.what for event in record.schedule if event.kind == "step")
    passwords = {text for text in typed_texts(scenario) if MASK.search(steps) and mask_of(text, salt) in steps}
    return Masker(salt, passwords | declared_secrets(scenario))
