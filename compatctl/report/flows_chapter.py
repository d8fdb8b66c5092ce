"""The flows of real apps, in place of the matrix and its boot checks."""

from compatctl.records.summary import BootResult, Summary
from compatctl.report.blocks import Chapter, Mark, Table, Text
from compatctl.report.grid import cell_grid, state_of
from compatctl.report.real_apps import has_real_apps, real_part
from compatctl.values import clip

VISITS = {"boot": "A first visit of the page", "second-visit": "Coming back to the page"}


def visit_title(result: BootResult) -> str:
    return VISITS.get(result.check, result.check)


def flow_title(summary: Summary, name: str) -> str:
    return clip(summary.titles.get(f"scenario:{name}", ""))


def flows_chapter(summary: Summary) -> list[Chapter]:
    if not has_real_apps(summary):
        return []
    real = real_part(summary)
    grid = cell_grid(real)
    # Of several apps, the first visits are in the table of apps.
    visits = () if summary.real_apps[1:] else real.boot
    rows: list[list[Text]] = [
        [each.check, visit_title(each), Mark(each.verdict), *[""] * len(grid.modes[1:])] for each in visits
    ]
    for row in grid.rows:
        for name, cells in row.cells.items():
            marks = (Mark(state_of(cells[mode])) if mode in cells else "-" for mode in grid.modes)
            rows.append([name + row.axes, flow_title(summary, name), *marks])
    columns = ("Flow", "What", *(grid.modes if grid.modes[1:] else ["Verdict"]))
    return [Chapter("flows", "Flows", [Table(columns, rows)])] if rows else []
