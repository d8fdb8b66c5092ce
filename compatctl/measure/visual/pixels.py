"""Whether the subject changed how a clean view looks."""

import base64
import io
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from compatctl.judge.attempts import SEEN_ONCE
from compatctl.judge.oracle import what_is_wrong
from compatctl.measure.measurement import Records, why_unusable
from compatctl.measure.visual.design import control_of, reading_of
from compatctl.plan.plan import Plan
from compatctl.plan.trials import Trial
from compatctl.records.trial import TrialRecord


@dataclass(frozen=True)
class Change:
    look: str
    pixels: int
    where: str
    control: str | None
    subject: str | None
    """The two screenshots. One is missing where only the other page could be scrolled."""


@dataclass(frozen=True)
class ComparedView:
    view: Trial
    change: Change | None = None
    gap: str | None = None
    """Why it was not measured."""


def compare(plan: Plan, view: Trial, records: Records) -> ComparedView:
    """It fails for a change that is seen twice, and that the controls do not show among themselves."""
    changes: list[Change] = []
    controls, gaps = [], []
    for control, subject in zip(records.get(control_of(view).id, ()), records.get(view.id, ()), strict=False):
        if reason := why_unclean(plan, view, control, subject):
            gaps.append(reason)
            continue
        controls.append(control)
        changes += filter(None, [change := _first_change(control, subject)])
        gaps.append("" if change else reading_of(subject).missed_step or "")
    noise = {change.look for other in controls[1:] if (change := _first_change(controls[0], other))}
    looks = Counter(change.look for change in changes if change.look not in noise)
    if confirmed := [change for change in changes if looks[change.look] > 1]:
        return ComparedView(view, confirmed[1])
    if changes:
        return ComparedView(view, gap=SEEN_ONCE if looks else "the controls differ in the same way")
    return ComparedView(view, gap=None if "" in gaps else gaps[-1] if gaps else "it did not run")


def why_unclean(plan: Plan, view: Trial, control: TrialRecord | None, subject: TrialRecord | None) -> str | None:
    if reason := why_unusable(plan, control_of(view), control):
        return reason
    assert control
    if wrong := what_is_wrong(plan.scenarios[view.row.scenario].definition, control):
        return f"the control ended wrong: {wrong}"
    return why_unusable(plan, view, subject, control)


def _first_change(control: TrialRecord, subject: TrialRecord) -> Change | None:
    before, after = (reading_of(record).shots for record in (control, subject))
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
