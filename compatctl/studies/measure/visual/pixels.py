"""Whether the subject changed how a clean view looks."""

import base64
import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from compatctl.judge.oracle import what_is_wrong
from compatctl.matrix.trials import Trial
from compatctl.records.plan import Plan
from compatctl.records.trial import TrialRecord
from compatctl.studies.measure.measurement import Records, last_record, why_unusable
from compatctl.studies.measure.visual.design import VisualReading, control_of


@dataclass(frozen=True)
class Change:
    look: str
    pixels: int
    where: str
    control: str | None
    subject: str | None
    """The two screenshots. One is missing where only the other page could be scrolled."""


@dataclass(frozen=True)
class Comparison:
    view: Trial
    change: Change | None = None
    gap: str | None = None
    """Why it was not measured."""


def compare(plan: Plan, view: Trial, records: Records) -> Comparison:
    """As for a pair of the matrix: a difference counts once two attempts show it, with controls that agree."""
    controls, subjects = records.get(control_of(view).id, ()), records.get(view.id, ())
    attempts = [pair for pair in zip(controls, subjects, strict=False) if not why_unclean(plan, view, *pair)]
    if not attempts:
        reason = why_unclean(plan, view, last_record(records, control_of(view)), last_record(records, view))
        return Comparison(view, gap=reason or "no attempt was sound")
    changed = [(control, change) for control, subject in attempts if (change := _first_change(control, subject))]
    if not changed:
        return Comparison(view, gap=VisualReading.model_validate(attempts[-1][1].measured).missed_step)
    for index, (control, change) in enumerate(changed):
        if any(other.look == change.look and not _first_change(control, again) for again, other in changed[:index]):
            return Comparison(view, change)
    if any(_first_change(attempts[0][0], control) for control, _ in attempts[1:]):
        return Comparison(view, gap="the controls' screenshots differ")
    return Comparison(view, gap="a difference was seen in one attempt only")


def why_unclean(plan: Plan, view: Trial, control: TrialRecord | None, subject: TrialRecord | None) -> str | None:
    if reason := why_unusable(plan, control_of(view), control):
        return reason
    assert control
    if wrong := what_is_wrong(plan.scenarios[view.row.scenario].definition, control):
        return f"the control ended wrong: {wrong}"
    return why_unusable(plan, view, subject, control)


def _first_change(control: TrialRecord, subject: TrialRecord) -> Change | None:
    before, after = (VisualReading.model_validate(record.measured).shots for record in (control, subject))
    for look in before | after:
        one, other = before.get(look), after.get(look)
        if one is None or other is None:
            return Change(look, 0, "only one of the pages has this look", one, other)
        if one != other and (found := changed_pixels(one, other))[0]:
            return Change(look, *found, one, other)
    return None


def changed_pixels(one: str, other: str) -> tuple[int, str]:
    """How many differ, and the box around them."""
    first, second = _decoded(one), _decoded(other)
    if first.shape != second.shape:
        return max(first.size, second.size) // 3, "the sizes differ"
    ys, xs = np.nonzero((first != second).any(axis=2))
    if not len(xs):
        return 0, ""
    return len(xs), f"{xs.max() - xs.min() + 1}x{ys.max() - ys.min() + 1} at {xs.min()},{ys.min()}"


def _decoded(png: str) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"))
