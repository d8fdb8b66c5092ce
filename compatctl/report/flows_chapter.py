"""A check's flows, in place of the matrix and its boot checks."""

from compatctl.records.summary import Summary
from compatctl.report.blocks import Chapter, Mark, Table, Text
from compatctl.report.grid import cell_grid, state_of
from compatctl.values import clip


def flows(summary: Summary) -> Chapter:
    grid = cell_grid(summary)
    rows: list[list[Text]] = [
        [each.check, "A first visit of the page", Mark(each.verdict), *[""] * len(grid.modes[1:])]
        for each in summary.boot
    ]
    for name, cells in (each for row in grid.rows for each in row.cells.items()):
        marks = (Mark(state_of(cells[mode])) if mode in cells else "-" for mode in grid.modes)
        rows.append([name, clip(summary.titles.get(f"scenario:{name}", "")), *marks])
    return Chapter("flows", "Flows", [Table(("Flow", "What", *(grid.modes if grid.modes[1:] else ["Verdict"])), rows)])
