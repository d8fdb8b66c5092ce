"""Cells laid out as layers by scenarios, and boot checks as apps by checks."""

from collections.abc import Iterable
from dataclasses import dataclass

from compatctl.records.summary import BootResult, Cell, Summary
from compatctl.report.blocks import State

_WORST_FIRST: tuple[State, ...] = ("fail", "inconclusive", "not-measured", "known", "pass")


def worst_state(states: Iterable[State]) -> State | None:
    return min(states, key=_WORST_FIRST.index, default=None)


def state_of(cell: Cell) -> State:
    if cell.verdict == "fail":
        return "fail"
    if cell.not_measured:
        return "not-measured"
    return "known" if cell.verdict == "pass" and cell.known else cell.verdict


@dataclass(frozen=True)
class GridRow:
    app: str
    layer: str
    axes: str
    cells: dict[str, dict[str, Cell]]
    """By scenario, then mode."""

    @property
    def label(self) -> str:
        return f"{self.app}/{self.layer}{self.axes}"


@dataclass(frozen=True)
class Grid:
    scenarios: list[str]
    modes: list[str]
    rows: list[GridRow]


def _in_order(preferred: Iterable[str], present: Iterable[str]) -> list[str]:
    seen = dict.fromkeys(present)
    return [name for name in dict.fromkeys([*preferred, *seen]) if name in seen]


def cell_grid(summary: Summary) -> Grid:
    rows: dict[tuple[str, str, str], GridRow] = {}
    for cell in summary.cells:
        key = (cell.app, cell.layer, "".join(f" +{name}={value}" for name, value in sorted(cell.axes.items())))
        row = rows.get(key) or rows.setdefault(key, GridRow(*key, cells={}))
        row.cells.setdefault(cell.scenario, {})[cell.mode] = cell
    return Grid(
        scenarios=_in_order(summary.coverage.scenarios, (cell.scenario for cell in summary.cells)),
        modes=_in_order(summary.coverage.modes, (cell.mode for cell in summary.cells)),
        rows=list(rows.values()),
    )


def boot_grid(summary: Summary) -> tuple[list[str], dict[str, dict[str, BootResult]]]:
    """The checks, and their results by app and check."""
    by_app: dict[str, dict[str, BootResult]] = {}
    for result in summary.boot:
        by_app.setdefault(result.app, {})[result.check] = result
    return list(dict.fromkeys(result.check for result in summary.boot)), by_app
