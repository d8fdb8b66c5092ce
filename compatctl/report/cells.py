"""Groups the cells that did not pass by what went wrong first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compatctl.judge.attempts import PROMISE_BROKEN
from compatctl.records.summary import BootResult, Cell, Difference, Evidence, Summary
from compatctl.report.blocks import Block, Code, Folded, Heading, Listing, Mark, Paragraph, State, Table, Text, codes
from compatctl.report.commands import cell_commands, command_line
from compatctl.report.grid import state_of
from compatctl.report.real_apps import noun_for
from compatctl.report.wording import counted, sentence
from compatctl.values import clip, clip_pair

WORST_FIRST: tuple[State, ...] = ("fail", "inconclusive", "not-measured")
MOST_DIFFERENCES = 6
LONGEST_NOTE = 4000
_BROKEN = {
    "transparent": "the app does not behave as it does without the subject",
    "never-worse": "the app does worse than it does without the subject",
}


@dataclass(frozen=True)
class CellGroup:
    state: State
    title: str | Code
    cells: list[Cell]
    noun: str = "cell"

    @property
    def heading(self) -> Text:
        return (Mark(self.state), " in ", counted(len(self.cells), self.noun), ": ", self.title)


def differences_of(cell: Cell) -> list[Difference]:
    """Those of its evidence, the known ones last. Of several that read alike, the first."""
    found: dict[tuple[str, str, str], Difference] = {}
    for each in cell.evidence.differences if cell.evidence else ():
        found.setdefault((each.name, each.control, each.subject), each)
    return sorted(found.values(), key=lambda difference: difference.name in cell.known)


def sides_of(evidence: Evidence | None) -> tuple[str, str]:
    return ("Control", "Second control") if evidence and evidence.between_controls else ("Control", "Subject")


def reason_of(cell: Cell) -> str:
    if cell.evidence:
        return clip(cell.evidence.reason)
    return "its condition did not hold" if cell.not_measured else "not all of its trials ran"


def explained_reason(summary: Summary, cell: Cell) -> str:
    """For a reader who does not know what the mode has promised."""
    reason, broken = reason_of(cell), _BROKEN.get(summary.promises.get(cell.mode, ""))
    return broken if broken and reason == PROMISE_BROKEN else reason


def boot_reason(result: BootResult) -> str:
    """What differed and both of its values, where the stored reason has only the subject's."""
    evidence = result.evidence
    if not (evidence and evidence.differences) or evidence.between_controls:
        return clip(result.reason)
    first = evidence.differences[0]
    control, subject = (value or "nothing" for value in clip_pair(first.control, first.subject))
    doubt = "" if result.verdict == "fail" else f" ({clip(evidence.reason)})"
    return f"{clip(first.name)} is {subject} with the subject, and {control} without it{doubt}"


def analysis_of(cell: Cell, notes: Mapping[str, str]) -> str:
    return clip(notes.get(f"{cell.app}-{cell.layer}-{cell.scenario}-{cell.mode}", ""), LONGEST_NOTE)


def tally_of(cell: Cell) -> str:
    pairs = cell.pairs
    parts = ((pairs.fail, "failed"), (pairs.inconclusive, "inconclusive"), (pairs.passed, "passed"))
    return ", ".join(f"{count:,} {what}" for count, what in parts if count) or "none ran"


def _title(cell: Cell) -> str | Code:
    names = [difference.name for difference in differences_of(cell)] or cell.differences
    first = next((name for name in names if name not in cell.known), None)
    return Code(clip(first)) if cell.verdict == "fail" and first else reason_of(cell)


def cell_groups(summary: Summary) -> list[CellGroup]:
    """Failures first, then the groups with the most cells. Reasons that differ only in their numbers are one group."""
    groups: dict[tuple[State, str | Code], CellGroup] = {}
    noun = noun_for(summary, summary.cells)
    for cell in summary.cells:
        if (state := state_of(cell)) in WORST_FIRST:
            title = _title(cell)
            key = (state, title if isinstance(title, Code) else re.sub(r"\d[\d.,]*", "0", title))
            groups.setdefault(key, CellGroup(state, title, [], noun)).cells.append(cell)
    return sorted(groups.values(), key=lambda group: (WORST_FIRST.index(group.state), -len(group.cells)))


def _value(text: str) -> Text:
    return Code(text) if text else "(nothing)"


def difference_row(difference: Difference, known: Sequence[str] = ()) -> list[Text]:
    after = f" after {clip(difference.after)}" if difference.after else ""
    name = (Code(clip(difference.name)), " (known)" if difference.name in known else "", after)
    return [name, *map(_value, clip_pair(difference.control, difference.subject))]


def cell_blocks(summary: Summary, cell: Cell, notes: Mapping[str, str]) -> list[Block]:
    """Why it did not pass, and how to see that again."""
    seed = f"Seed {cell.evidence.seed}: " if cell.evidence else "Reason: "
    has_one_seed = cell.pairs.fail + cell.pairs.inconclusive + cell.pairs.passed == 1
    tally = "" if has_one_seed else f" Seeds: {tally_of(cell)}."
    blocks: list[Block] = [Paragraph(f"{seed}{sentence(explained_reason(summary, cell))}{tally}")]
    shown = differences_of(cell)[:MOST_DIFFERENCES]
    if shown:
        blocks.append(
            Table(("Difference", *sides_of(cell.evidence)), [difference_row(each, cell.known) for each in shown])
        )
    names = {difference.name for difference in shown}
    if others := [clip(name) for name in cell.differences if name not in names]:
        blocks.append(Paragraph(("Also differed: ", *codes(others), ".")))
    if analysis := analysis_of(cell, notes):
        blocks.append(Paragraph(f"Analysis: {analysis}"))
    if commands := cell_commands(summary, cell):
        blocks.append(Listing([command_line(command) for command in commands]))
    return blocks


def first_cell_blocks(summary: Summary, group: CellGroup, notes: Mapping[str, str]) -> list[Block]:
    first = group.cells[0]
    return [Heading(group.heading), Paragraph(Code(first.id)), *cell_blocks(summary, first, notes)]


def _first_difference_row(cell: Cell) -> list[Text]:
    found = differences_of(cell)
    difference = difference_row(found[0], cell.known) if found else [reason_of(cell), "", ""]
    return [Code(cell.id), tally_of(cell), *difference]


def group_blocks(summary: Summary, group: CellGroup, notes: Mapping[str, str]) -> list[Block]:
    """Its first cell in full, and the others folded away, a row and the commands for each."""
    blocks = first_cell_blocks(summary, group, notes)
    others = group.cells[1:]
    if not others:
        return blocks
    blocks += [
        Paragraph(("Analysis of ", Code(cell.id), f": {analysis}"))
        for cell in others
        if (analysis := analysis_of(cell, notes))
    ]
    columns = ("Cell", "Seeds", "First difference", *sides_of(others[0].evidence))
    folded: list[Block] = [Table(columns, [_first_difference_row(cell) for cell in others])]
    if lines := [command_line(command) for cell in others for command in cell_commands(summary, cell)]:
        folded.append(Listing(lines))
    return [*blocks, Folded(f"{counted(len(others), f'more {group.noun}')} like it", folded)]
