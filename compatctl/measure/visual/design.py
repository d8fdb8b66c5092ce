"""Which views are looked at, and where faults are planted."""

from dataclasses import replace
from itertools import product

from compatctl.definitions.subject import CONTROL
from compatctl.measure.measurement import Batch
from compatctl.plan.plan import Plan
from compatctl.plan.spec import TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Trial
from compatctl.records.base import Stored
from compatctl.records.trial import TrialRecord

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
    "invisible-text",
    "invisible-layer",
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


def spec(plan: Plan, trial: Trial) -> TrialSpec:
    axes = dict(trial.axes)
    width, height = VIEWPORTS[axes["viewport"]]
    looks = {"width": width, "height": height, "scheme": axes["scheme"], "fault": fault_of(trial)}
    return (
        spec_of(plan, trial)
        .with_config(plan.subject.measures.get("visual", {}))
        .but(steps=(), instruments={"looks": looks})
    )


def reading_of(record: TrialRecord) -> VisualReading:
    return VisualReading.model_validate(record.measured["looks"])
