"""The figures that one load of a page gives."""

import math
from dataclasses import dataclass

from compatctl.definitions.subject import Subject
from compatctl.errors import UsageError, require_known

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


METRICS = (
    Metric("first_load_js_kb", "first-load JavaScript", "KB", 0.5),
    Metric("first_visit_kb", "bytes, first visit", "KB", 0.5),
    Metric("later_visit_kb", "bytes, later visit", "KB", 0.5),
    *(metric for slowdown in SLOWDOWNS for metric in _at(slowdown)),
)


def check_budgets(subject: Subject) -> None:
    for key, budgets in (("budgets", subject.budgets), ("script_tag_budgets", subject.script_tag_budgets or {})):
        where = f"`{key}` of the subject {subject.name}"
        for name, most in budgets.items():
            require_known(name, (metric.name for metric in METRICS), "metric", where)
            if not math.isfinite(most) or most < 0:
                raise UsageError(f"{where}: {name} is {most}. Give the most that may be added, as zero or more.")
