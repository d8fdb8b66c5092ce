"""Whether the subject changed how a clean view looks."""

import base64
import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from compatctl.judge.attempts import resolve
from compatctl.judge.differences import difference
from compatctl.judge.oracle import what_is_wrong
from compatctl.judge.table import Facts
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
    """By the same rule as a pair of the matrix."""
    facts, changes, controls = {}, {}, []
    pairs = zip(records.get(control_of(view).id, ()), records.get(view.id, ()), strict=False)
    for attempt, (control, subject) in enumerate(pairs, 1):
        if reason := why_unclean(plan, view, control, subject):
            facts[attempt] = Facts(unsound=reason)
            continue
        controls.append(control)
        changes[attempt] = change = _first_change(control, subject)
        found = (difference("pixels", change.look, "", change.where),) if change else ()
        facts[attempt] = Facts(broken_promise=found, inactive=None if change else reading_of(subject).missed_step)
    noise = {f"pixels:{change.look}" for other in controls[1:] if (change := _first_change(controls[0], other))}
    resolution = resolve(facts, noise)
    if resolution.verdict == "fail":
        return ComparedView(view, changes[resolution.attempt or 1])
    return ComparedView(view, gap=resolution.reason or None)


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
