"""Which views are looked at, and where faults are planted."""

from dataclasses import replace
from itertools import product

from compatctl.matrix.base import merged
from compatctl.matrix.subject import CONTROL
from compatctl.matrix.trials import Setup, Trial, setup_of
from compatctl.records.base import Stored
from compatctl.records.plan import Plan
from compatctl.studies.measure.measurement import Batch

VIEWPORTS = {"desktop": (1280, 800), "phone": (390, 844)}
SCHEMES = ("light", "dark")
FAULTS = (
    "low-contrast",
    "clipped-text",
    "sideways-overflow",
    "covered-button",
    "broken-image",
    "scroll-lock",
    "pointer-events",
    "undefined-variable",
)


class VisualReading(Stored):
    shots: dict[str, str] = {}
    """PNGs in base64, by look."""
    missed_step: str | None = None
    took_effect: bool | None = None
    """For a planted fault."""
    on_fault: tuple[str, ...] = ()
    """The targets of the subject's notices that select the planted fault."""


def has_reports(plan: Plan) -> bool:
    return "visual" in plan.subject.measures


def views(plan: Plan) -> list[Trial]:
    """The subject's trial on each clean view."""
    return [
        Trial(row, plan.selection.modes[0], 1, (("scheme", scheme), ("viewport", viewport)))
        for row, viewport, scheme in product(plan.selection.rows, VIEWPORTS, SCHEMES)
    ]


def control_of(view: Trial) -> Trial:
    return replace(view, mode=CONTROL)


def plants(plan: Plan) -> list[tuple[Trial, Trial]]:
    """Each planted trial with its clean view. A fault moves on to another view with each app and repeat."""
    planted = []
    for position, app in enumerate(plan.apps if has_reports(plan) else ()):
        clean = [view for view in views(plan) if view.row.app == app]
        for (index, fault), repeat in product(enumerate(FAULTS), range(plan.selection.seeds)):
            view = clean[(position + index + repeat) % len(clean)]
            planted.append((replace(view, seed=repeat + 1, axes=(("fault", fault), *view.axes)), view))
    return planted


def fault_of(trial: Trial) -> str | None:
    return dict(trial.axes).get("fault")


def batches(plan: Plan) -> list[Batch]:
    found: list[Batch] = [(control_of(view), view) for view in views(plan)]
    found += [(trial,) for trial, _ in plants(plan)]
    return sorted(found, key=lambda batch: list(plan.apps).index(batch[0].row.app))


def setup(plan: Plan, trial: Trial) -> Setup:
    usual = setup_of(plan, trial)
    overlay = plan.subject.measures.get("visual", {}) if trial.with_subject else {}
    return replace(usual, config=merged(usual.config, overlay))
