"""Which flows are repeated, how often, and which step is broken in the end."""

from dataclasses import dataclass
from itertools import product

from compatctl.measure.measurement import Batch
from compatctl.measure.notices import Notice
from compatctl.plan.plan import Plan, Row
from compatctl.plan.spec import TrialSpec
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import Trial
from compatctl.records.base import Stored


@dataclass(frozen=True)
class Flow:
    scenario: str
    click: str
    steps: frozenset[str]
    """What follows the click when nothing is broken."""
    first: str | None = None
    """A click that brings the page back to where the flow starts."""


_SAVES = frozenset({"request", "response", "write"})
COUNT = Flow("f", "[data-testid=increment]", _SAVES)
# No view of the apps asks again after an answer, so the harness adds this button to the counter's.
RELOAD = Flow("f", "[data-testid=compat-reload]", _SAVES | {"follow-up"})
NAVIGATE = Flow("navigation", "[data-testid=go-one]", frozenset({"navigation", "write"}), "[data-testid=go-two]")

FLOW_BY_ABSENCE = {"request": COUNT, "follow-up": RELOAD, "write": COUNT, "navigation": NAVIGATE, "response": COUNT}
SCENARIOS = tuple(dict.fromkeys(flow.scenario for flow in FLOW_BY_ABSENCE.values()))
REPEATS_BY_SPAN = {"one-load": (12,), "sessions": (10, 10, 10, 0)}
"""Clean repeats in each page load; the break ends the last. GenClass needs 20 in 3 sessions, or 8 without storage."""


class Repeat(Stored):
    """What the harness itself saw of one use of a flow."""

    clicked: bool
    statuses: tuple[int | None, ...]
    """Of the calls that reached the server. None for one that was never answered."""
    wrote: bool
    navigated: bool

    @property
    def steps(self) -> frozenset[str]:
        seen = {
            "request": bool(self.statuses),
            "response": any(status and status < 400 for status in self.statuses[:1]),
            "follow-up": len(self.statuses) > 1,
            "write": self.wrote,
            "navigation": self.navigated,
        }
        return frozenset(step for step, happened in seen.items() if happened)


class PageLoad(Stored):
    earlier: int
    """How many sessions the page's storage remembers before this one."""
    repeats: tuple[Repeat, ...]
    notices: tuple[Notice, ...] | None
    """None unless the subject was ready and makes flow reports."""


class FlowReading(Stored):
    sessions: tuple[PageLoad, ...]
    broken: Repeat
    after_break: tuple[Notice, ...] | None
    """All of the last page load, those before the break included."""


def trials(plan: Plan) -> list[Trial]:
    if "flows" not in plan.subject.measures:
        return []
    layers = {row.app: row.layer for row in plan.selection.rows}
    found = [
        Trial(Row(app=app, layer=layers[app], scenario=flow.scenario), plan.selection.modes[0], 1, axes)
        for app, span, (absence, flow) in product(layers, REPEATS_BY_SPAN, FLOW_BY_ABSENCE.items())
        for axes in [(("absent", absence), ("span", span))]
    ]
    return [trial for trial in found if trial.row in plan.selection.rows]


def case_of(trial: Trial) -> tuple[str, str]:
    """The absence and the span."""
    axes = dict(trial.axes)
    return axes["absent"], axes["span"]


def batches(plan: Plan) -> list[Batch]:
    return [(trial,) for trial in trials(plan)]


def spec(plan: Plan, trial: Trial) -> TrialSpec:
    absence, span = case_of(trial)
    flow = FLOW_BY_ABSENCE[absence]
    settings = {"click": flow.click, "first": flow.first, "adds_reload": flow is RELOAD, "absence": absence}
    instruments = {"flow": settings | {"repeats": list(REPEATS_BY_SPAN[span])}}
    # A call that is never answered leaves no quiet to wait for.
    return (
        spec_of(plan, trial)
        .with_config(plan.subject.measures["flows"])
        .with_config(plan.subject.measures.get("flows_in_one_load", {}) if span == "one-load" else {})
        .but(steps=(), ends="acted", instruments=instruments)
    )
