"""The figures that one load of a page gives, and one pass through a flow."""

import math
from dataclasses import dataclass

from compatctl.builders.injection import is_html
from compatctl.definitions.subject import Subject
from compatctl.errors import UsageError, require_known
from compatctl.plan.plan import Plan, Row

SLOWDOWNS = (1, 4)


@dataclass(frozen=True)
class Metric:
    key: str
    """Its key in a record's reading."""
    title: str
    unit: str
    resolution: float
    """A smaller difference is no change, however quiet the controls were."""
    slowdown: int = 1

    @property
    def name(self) -> str:
        return self.key if self.slowdown == 1 else f"{self.key}_{self.slowdown}x"

    @property
    def label(self) -> str:
        return self.title if self.slowdown == 1 else f"{self.title}, {self.slowdown}x CPU"

    @property
    def has_control(self) -> bool:
        return self.key != "ready_ms"

    def shown(self, value: float, sign: str = "") -> str:
        digits = 0 if self.unit == "ms" else 1
        return f"{round(value, digits) + 0.0:{sign},.{digits}f}"


def _at(slowdown: int) -> tuple[Metric, ...]:
    return (
        Metric("load_ms", "load event", "ms", 16 * slowdown, slowdown),
        Metric("lcp_ms", "LCP", "ms", 16 * slowdown, slowdown),
        Metric("long_tasks_ms", "long tasks", "ms", 16 * slowdown, slowdown),
        Metric("ready_ms", "subject ready", "ms", 0, slowdown),
        Metric("heap_mb", "heap after collection", "MB", 0.1, slowdown),
        Metric("renderer_mb", "renderer memory", "MB", 3, slowdown),
    )


_UPLOADED = Metric("uploaded_kb", "bytes uploaded", "KB", 0.1)
_BUILD = Metric("build_kb", "bytes in the build", "KB", 0.5)
_OF_A_FLOW = (
    Metric("steps_cpu_ms", "CPU over the steps", "ms", 16),
    Metric("slowest_step_ms", "CPU of the slowest step", "ms", 16),
    Metric("steps_heap_mb", "heap after the steps", "MB", 0.1),
    _UPLOADED,
)
_OF_A_LOAD = (
    Metric("first_load_js_kb", "first-load JavaScript", "KB", 0.5),
    Metric("first_visit_kb", "bytes, first visit", "KB", 0.5),
    Metric("later_visit_kb", "bytes, later visit", "KB", 0.5),
    _BUILD,
    _UPLOADED,
    *(metric for slowdown in SLOWDOWNS for metric in _at(slowdown)),
)
METRICS = tuple(dict.fromkeys((*_OF_A_LOAD, *_OF_A_FLOW)))


def is_a_flow(plan: Plan, row: Row) -> bool:
    return row.app in plan.targets and bool(plan.scenarios[row.scenario].definition.steps)


def budgets_of(plan: Plan, row: Row) -> dict[str, float]:
    subject = plan.subject
    by_script_tag = subject.script_tag and (row.app in plan.targets or is_html(plan.apps[row.app].definition.entry))
    return subject.script_tag_budgets if by_script_tag and subject.script_tag_budgets is not None else subject.budgets


def metrics_of(plan: Plan, row: Row) -> list[Metric]:
    """Uploads are seen only at a collector, and a build only where it is a folder of files for the browser.

    With a budget they stay all the same, so that it is not taken as met.
    """
    app = plan.apps[row.app]
    applies = {_UPLOADED: plan.subject.collector, _BUILD: app.target or app.definition.static}
    applies = {each: is_seen for each, is_seen in applies.items() if each.name not in budgets_of(plan, row)}
    return [each for each in (_OF_A_FLOW if is_a_flow(plan, row) else _OF_A_LOAD) if applies.get(each, True)]


def slowdowns_of(plan: Plan, row: Row) -> list[int]:
    return sorted({each.slowdown for each in metrics_of(plan, row)})


def check_budgets(subject: Subject) -> None:
    for key, budgets in (("budgets", subject.budgets), ("script_tag_budgets", subject.script_tag_budgets or {})):
        where = f"`{key}` of the subject {subject.name}"
        for name, most in budgets.items():
            require_known(name, (metric.name for metric in METRICS), "metric", where)
            if not math.isfinite(most) or most < 0:
                raise UsageError(f"{where}: {name} is {most}. Give the most that may be added, as zero or more.")
