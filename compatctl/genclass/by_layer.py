"""What happened on each layer in each scenario: wrong endings, and the subject's actions and findings."""

from collections.abc import Iterator, Mapping, Sequence

from compatctl.records.summary import Cell, Summary
from compatctl.report.blocks import Block, Chapter, Heading, Mark, Paragraph, Text, codes
from compatctl.report.grid import cell_grid, state_of
from compatctl.report.real_apps import real_part, scripted_part
from compatctl.report.verdict_chapters import ABSENT, bounded_table
from compatctl.report.wording import NOT_MEASURED, counted
from compatctl.values import clip

LEGEND = (
    "A run is wrong if it ends with other data or another screen than its scenario asks for. A bug is fixed if it went "
    "away after an action, shifted if it went away with none, and introduced if only the run with the subject has it. "
    "Actions and findings are sums over the seeds, and only likely findings are counted."
)

Row = tuple[str, Mapping[str, Cell]]
"""A label, and its cells by mode."""


def by_layer(summary: Summary) -> list[Chapter]:
    grid, tables, quiet = cell_grid(scripted_part(summary)), list[Block](), []
    for scenario in grid.scenarios:
        rows = [(row.label, row.cells[scenario]) for row in grid.rows if scenario in row.cells]
        if all(_is_quiet(cell) for _, cells in rows for cell in cells.values()):
            quiet.append(scenario)
            continue
        title = summary.titles.get(f"scenario:{scenario}")
        tables += [Heading(clip(f"{scenario}: {title}" if title else scenario)), *_table("App/layer", rows, grid.modes)]
    if quiet:
        nothing = ", no run ended wrong on any layer, and no mode had an action or a finding."
        tables.append(Paragraph(("In ", *codes(quiet, len(quiet)), nothing)))
    real = cell_grid(real_part(summary))
    if flows := [(flow + row.axes, cells) for row in real.rows for flow, cells in row.cells.items()]:
        tables += [Heading("Real apps"), *_table("Flow", flows, real.modes)]
    title = "Bugs, actions and findings by layer"
    return [Chapter("by-layer", title, [Paragraph(LEGEND), *tables])] if tables else []


def _is_quiet(cell: Cell) -> bool:
    """A count that is missing is not a zero."""
    return (
        cell.verdict == "pass" and cell.actions == cell.findings == 0 and not (cell.control_buggy or cell.subject_buggy)
    )


def _table(heading: str, rows: Sequence[Row], modes: Sequence[str]) -> list[Block]:
    lines: list[list[Text]] = [
        [clip(label), _control(cells), *(_entry(cells[mode]) if mode in cells else ABSENT for mode in modes)]
        for label, cells in rows
    ]
    return bounded_table((heading, "Without the subject", *modes), lines)


def _control(cells: Mapping[str, Cell]) -> str:
    """The modes share their controls."""
    fullest = max(cells.values(), key=lambda cell: cell.judged)
    return ABSENT if fullest.control_buggy is None else f"{fullest.control_buggy:,} of {fullest.judged:,} wrong"


def _entry(cell: Cell) -> Text:
    told = ", ".join(_counts(cell))
    return told if cell.verdict == "pass" else (Mark(state_of(cell)), f": {told}")


def _counts(cell: Cell) -> Iterator[str]:
    if cell.subject_buggy is not None:
        yield f"{cell.subject_buggy:,} of {cell.judged:,} wrong"
    changes = {"introduced": cell.introduced, "fixed": cell.fixed, "shifted": cell.shifted}
    yield from (f"{count:,} {word}" for word, count in changes.items() if count)
    for noun, count in (("action", cell.actions), ("finding", cell.findings)):
        yield f"{noun}s {NOT_MEASURED}" if count is None else counted(count, noun)
