"""What a checked app showed after each step. It tells which step first went wrong, and covers pages that were left."""

from collections.abc import Iterator

from compatctl.judge.differences import difference
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

STEP = "step"


def has_had_effect(record: TrialRecord) -> bool:
    """A link changes the address even in an app that never started."""
    return len({(each.text, each.loads, each.calls) for each in record.glances}) > 1


def first_differing_step(control: TrialRecord, subject: TrialRecord, *, is_in_step: bool) -> Iterator[Difference]:
    """Unless the two are in step, a page may only be late, so it counts where it is left or the flow ends early."""
    for nth, (usual, found) in enumerate(zip(control.glances, subject.glances, strict=False)):
        is_left = any(each.loads > usual.loads for each in control.glances[nth + 1 : nth + 2])
        if is_in_step or is_left or subject.ending != "completed":
            for ours, theirs in ((usual.text, found.text), (usual.address, found.address)):
                if ours != theirs:
                    shown = difference("dom", STEP, ours, theirs)
                    yield shown.model_copy(update={"after": f"step {nth}, {usual.after}" if nth else usual.after})
                    return
