"""What the app stored, and what was there before it loaded. The subject's own keys are listed, not compared."""

from collections.abc import Iterator, Sequence

from compatctl.judge.differences import difference
from compatctl.masking.masker import MASK
from compatctl.masking.varying import mask_moments, mask_origin
from compatctl.records.summary import Difference
from compatctl.records.trial import COOKIE_HOURS, TrialRecord

SLACK_HOURS = 6


def storage_differences(controls: Sequence[TrialRecord], subject: TrialRecord) -> Iterator[Difference]:
    """A value on which the controls disagree, such as a random id, has only to be there."""
    if subject.storage is None or any(control.storage is None for control in controls):
        return
    *usual, found = map(_held, (*controls, subject))
    for (kind, key), value in usual[0].items():
        others = [each.get((kind, key)) for each in usual]
        now = found.get((kind, key))
        if kind == COOKIE_HOURS:
            # A date is set by the page's clock, which virtual time has moved on by up to some hours.
            if now and not (int(value) - SLACK_HOURS) / 2 <= int(now) <= 2 * int(value) + SLACK_HOURS:
                yield difference("storage", kind, value, now, key=key, change=int(now) > int(value))
        elif None not in others and (now is None or (now != value and set(others) == {value})):
            yield difference("storage", kind, value, "absent" if now is None else now, key=key)


def added_keys(control: TrialRecord, subject: TrialRecord) -> set[str]:
    return (
        {f"{kind} {key}" for kind, key in _held(subject).keys() - _held(control).keys() if kind != COOKIE_HOURS}
        if control.storage
        else set()
    )


def _held(record: TrialRecord) -> dict[tuple[str, str], str]:
    def masked(text: str) -> str:
        return text if MASK.match(text) else mask_moments(mask_origin(text))

    return {
        (kind, masked(key)): masked(value)
        for kind, held in (record.storage or {}).items()
        for key, value in held.items()
    }
