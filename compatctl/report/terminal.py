"""A run or a comparison for the terminal: ASCII, 80 columns, and readable without colour."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from compatctl.judge.diff import RunDiff
from compatctl.records.provenance import SubjectInfo
from compatctl.records.section import Section
from compatctl.records.summary import Cell, Summary
from compatctl.report import blocks
from compatctl.report.apps_chapter import apps_chapter
from compatctl.report.cells import CellGroup, cell_groups, differences_of, reason_of, sides_of
from compatctl.report.commands import Command, boot_commands, cell_commands, replay_commands
from compatctl.report.context import ReportContext
from compatctl.report.diff_chapter import diff_blocks, diff_headline
from compatctl.report.escaping import ascii_only, shell_word
from compatctl.report.flows_chapter import flows_chapter
from compatctl.report.grid import boot_grid, cell_grid, state_of
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.network_chapter import network_chapter
from compatctl.report.outdated import outdated_parts
from compatctl.report.reach import block_flag
from compatctl.report.real_apps import is_real, scripted_part
from compatctl.report.section_chapter import section_chapters
from compatctl.report.varying import mask_flag
from compatctl.report.verdict_chapters import boot_problem
from compatctl.report.wording import counted
from compatctl.report.writes import writes_blocks
from compatctl.values import clip, clip_pair

WIDTH = 80
WIDEST_LABEL = 40
MOST_GROUPS = 3
MOST_BOOT_PROBLEMS = 5
MOST_DIFF_ROWS = 15
MOST_WRITES = 20
MOST_REMARKS = 5
STYLES = {"pass": "green", "known": "cyan", "fail": "bold red", "inconclusive": "yellow", "not-measured": "yellow"}
LETTERS = {"pass": ".", "known": "k", "fail": "F", "inconclusive": "?", "not-measured": "n"}
BLANK = Text()
Column = TypeVar("Column", str, int)


def terminal_report(summary: Summary, more: Sequence[blocks.Fact] = ()) -> RenderableType:
    """The answer comes last, where the screen stays."""
    head = headline(summary, ReportContext(facts=more))
    routes = [Group(BLANK, terminal_blocks(chapter.blocks)) for chapter in installs(summary)]
    scripted = scripted_part(summary)
    tables = (*_real_apps(summary), *_matrix(scripted), *_boot(scripted), *_boot_problems(summary), *_network(summary))
    details = (*(routes or tables), terminal_blocks(_remarks(summary)), *_groups(summary), *_outdated(summary))
    causes = (BLANK, terminal_blocks(head.causes)) if head.causes else ()
    return Group(_facts(head.setup), *details, BLANK, *_opening(head), *causes, BLANK, _facts(head.results))


def _facts(facts: Iterable[blocks.Fact]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", max_width=26, overflow="fold")
    table.add_column(max_width=WIDTH - 28, overflow="fold")
    for label, value in facts:
        table.add_row(_text(label), _text(value))
    return table


def terminal_diff(diff: RunDiff) -> RenderableType:
    return Group(*_opening(diff_headline(diff)), terminal_blocks(diff_blocks(diff, MOST_DIFF_ROWS)))


def terminal_blocks(shown: Iterable[blocks.Block]) -> RenderableType:
    parts: list[RenderableType] = []
    for block in shown:
        if isinstance(block, blocks.Heading):
            parts += [BLANK, _text(block.text, "bold")]
        elif isinstance(block, blocks.Paragraph):
            parts.append(_text(block.text))
        elif isinstance(block, blocks.Bullets):
            parts += map(_indented, block.entries)
        elif isinstance(block, blocks.Table):
            parts.append(_table(block.columns, [[_text(cell) for cell in row] for row in block.rows]))
    return Group(*parts)


def _text(text: blocks.Text, style: str = "") -> Text:
    """Never a plain string, in which rich would read markup."""
    result = Text(style=style, overflow="fold")
    for span in blocks.spans(text):
        result.append(ascii_only(blocks.plain(span)), STYLES[span.state] if isinstance(span, blocks.Mark) else None)
    return result


def _indented(text: blocks.Text) -> RenderableType:
    return Padding(_text(text), (0, 0, 0, 2), expand=False)


def _opening(head: blocks.Headline) -> Iterator[RenderableType]:
    yield _text(head.title, "bold")
    verdict = Text(f"{head.state}. ".upper(), f"bold {STYLES[head.state]}") if head.state else BLANK
    yield Text.assemble(verdict, _text(head.answer))
    for notice in head.notices:
        yield _text(notice, "yellow")


def _table(columns: Sequence[blocks.Text], rows: Sequence[Sequence[Text]]) -> Table:
    rule_under_head = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    table = Table(box=rule_under_head, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in columns:
        table.add_column(_text(column), overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _entry(by_mode: dict[str, Cell], modes: Sequence[str]) -> Text:
    states = [state_of(by_mode[mode]) if mode in by_mode else None for mode in modes]
    if set(states) == {"pass"}:
        return Text("ok", STYLES["pass"])
    if not by_mode:
        return Text("-", "dim")
    return Text.assemble(*((LETTERS[state], STYLES[state]) if state else "-" for state in states))


def _column_groups(widths: dict[Column, int], room: int) -> Iterator[list[Column]]:
    group: list[Column] = []
    used = 0
    for name, width in widths.items():
        if group and used + width > room:
            yield group
            group, used = [], 0
        group.append(name)
        used += width
    if group:
        yield group


def _in_parts(table: blocks.Table) -> Iterator[RenderableType]:
    """As many tables as its columns need, each with the first one."""
    lines = (table.columns, *table.rows)
    first, *widths = (max(len(blocks.plain(cell)) for cell in column) + 2 for column in zip(*lines, strict=True))
    for group in _column_groups(dict(enumerate(widths, 1)), WIDTH - first):
        head, *rows = ([line[at] for at in (0, *group)] for line in lines)
        yield from (BLANK, _table(head, [[_text(cell) for cell in row] for row in rows]))


def _real_apps(summary: Summary) -> Iterator[RenderableType]:
    """Several apps, or the flows of one."""
    if not summary.real_apps[1:]:
        yield from (Group(BLANK, terminal_blocks(chapter.blocks)) for chapter in flows_chapter(summary))
        return
    for block in (block for chapter in apps_chapter(summary) for block in chapter.blocks):
        yield from _in_parts(block) if isinstance(block, blocks.Table) else [terminal_blocks([block])]


def _network(summary: Summary) -> Iterator[RenderableType]:
    for block in (block for chapter in network_chapter(summary) for block in chapter.blocks):
        yield from _in_parts(block) if isinstance(block, blocks.Table) else [terminal_blocks([block])]


def _remarks(summary: Summary) -> Iterator[blocks.Block]:
    """What a user of real apps may want to act on."""
    yield from writes_blocks(summary, MOST_WRITES, "RESULTS.md")
    hosts: list[blocks.Text] = [
        (f"{host}  ", *blocks.spans(block_flag(app, host))) for app in summary.real_apps for host in app.refused
    ]
    varying: list[blocks.Text] = []
    for each in summary.coverage.varying[:MOST_REMARKS] if summary.real_apps else ():
        # A flag has a line to itself, so that it is not broken in two.
        varying += filter(None, (f"{clip(each.what, 130)} ({counted(each.keys, 'key')})", mask_flag(summary, each)))
    listed = (
        ("Other hosts, refused on both sides", hosts[:MOST_REMARKS], len(hosts)),
        ("What varies by itself", varying, len(summary.coverage.varying)),
    )
    for title, lines, count in listed:
        rest = [f"and {count - MOST_REMARKS:,} more in RESULTS.md"] if count > MOST_REMARKS else []
        yield from (blocks.Heading(title), blocks.Bullets([*lines, *rest])) if lines else ()


def _outdated(summary: Summary) -> Iterator[RenderableType]:
    for part in outdated_parts(summary, MOST_GROUPS, str(summary.folder or ".")):
        yield _command(part) if isinstance(part, tuple) else terminal_blocks([part])


def _matrix(summary: Summary) -> Iterator[RenderableType]:
    grid = cell_grid(summary)
    if not grid.rows:
        return
    label_width = min(WIDEST_LABEL, max(len("app/layer"), *(len(row.label) for row in grid.rows)))
    widths = {scenario: max(len(scenario), len(grid.modes), len("ok")) + 2 for scenario in grid.scenarios}
    for scenarios in _column_groups(widths, WIDTH - label_width):
        rows = [
            [_text(row.label), *(_entry(row.cells.get(scenario, {}), grid.modes) for scenario in scenarios)]
            for row in grid.rows
            if any(scenario in row.cells for scenario in scenarios)
        ]
        table = _table(("app/layer", *scenarios), rows)
        table.columns[0].max_width = label_width
        yield from (BLANK, table)
    legend = "ok: every mode passed. -: not planned."
    if any(state_of(cell) != "pass" for cell in summary.cells):
        legend += f" Other cells have a mark for each mode ({', '.join(grid.modes)})."
        legend += " A dot is a pass, F a fail, ? inconclusive, n not measured and k a known difference."
    yield _text(legend, "dim")


def _boot(summary: Summary) -> Iterator[RenderableType]:
    checks, by_app = boot_grid(summary)
    if not checks:
        return
    words = {"pass": "ok", "fail": "FAIL", "inconclusive": "?"}
    rows = [
        [_text(app)]
        + [Text(words[own[name].verdict], STYLES[own[name].verdict]) if name in own else Text("-") for name in checks]
        for app, own in by_app.items()
    ]
    yield from (BLANK, _table(("boot checks", *checks), rows))


def _boot_problems(summary: Summary) -> Iterator[RenderableType]:
    problems = sorted((each for each in summary.boot if each.verdict != "pass"), key=lambda each: each.verdict)
    for result in problems[:MOST_BOOT_PROBLEMS]:
        yield _text(boot_problem(result))
    if len(problems) > MOST_BOOT_PROBLEMS:
        yield _text(f"{len(problems) - MOST_BOOT_PROBLEMS:,} more in RESULTS.md.")
    if problems:
        yield from map(_command, boot_commands(summary, list(dict.fromkeys(result.app for result in problems))))


def _groups(summary: Summary) -> Iterator[RenderableType]:
    groups = cell_groups(summary)
    for group in groups[:MOST_GROUPS]:
        yield from (BLANK, *_group(summary, group))
    if len(groups) > MOST_GROUPS:
        yield from (BLANK, _text(f"{counted(len(groups) - MOST_GROUPS, 'more group')} in RESULTS.md."))


def _group(summary: Summary, group: CellGroup) -> Iterator[RenderableType]:
    cell = group.cells[0]
    yield _text(group.heading)
    lines = [cell.evidence.trial if cell.evidence else cell.id]
    if group.title != reason_of(cell):
        lines[0] += f": {reason_of(cell)}"
    for difference in differences_of(cell)[:1]:
        lines += [f"after {clip(difference.after, 130)}"] if difference.after else []
        values = zip(sides_of(cell.evidence), clip_pair(difference.control, difference.subject, 130), strict=True)
        lines += [f"{side.lower()}: {value or '(nothing)'}" for side, value in values]
    yield from map(_indented, lines)
    yield from map(_command, cell_commands(summary, cell)[:1])
    if cell.evidence and cell.verdict == "fail" and summary.folder and is_real(summary, cell.app):
        # That command would explore and record again. This one takes the very same steps.
        yield from map(_command, replay_commands(summary, cell.evidence.trial, str(summary.folder)))


def _pieces(word: str, room: int) -> list[str]:
    """A word in quoted pieces, which a shell joins again."""
    quoted = shell_word(word, ascii_safe=True)
    if len(quoted) <= room:
        return [quoted]
    return _pieces(word[: len(word) // 2], room) + _pieces(word[len(word) // 2 :], room)


def _command(command: Command) -> Text:
    """Broken with backslashes, so that it fits and still works as pasted."""
    lines = [" "]
    for position, word in enumerate(command):
        first, *rest = _pieces(word, WIDTH - 6)
        value = command[position + 1] if word.startswith("--") and position + 1 < len(command) else ""
        wanted = len(first) + (len(value) + 1 if len(value) < WIDTH // 2 else 0)
        if len(lines[-1]) + 1 + wanted > WIDTH - 2:
            lines[-1] += " \\"
            lines.append("   ")
        lines[-1] += f" {first}"
        for piece in rest:
            lines[-1] += "\\"
            lines.append(piece)
    return Text("\n".join(lines), "cyan", no_wrap=True, overflow="ignore")


def _with_ascii_noise(block: blocks.Block) -> blocks.Block:
    """Only that column: in text from a page, the sign and its spelling are two different values."""
    if not isinstance(block, blocks.Table):
        return block
    rows = [
        [
            blocks.plain(cell).replace("±", "+/-") if column == "noise" else cell
            for column, cell in zip(block.columns, row, strict=True)
        ]
        for row in block.rows
    ]
    return replace(block, rows=rows)


def terminal_sections(subject: SubjectInfo, sections: Sequence[Section]) -> RenderableType:
    shown: list[blocks.Block] = [blocks.Paragraph(subject.caveat)] if subject.caveat else []
    for chapter, section in zip(section_chapters(subject, sections), sections, strict=True):
        gaps = [blocks.Paragraph(note) for note in section.notes if note.startswith("Not measured")]
        figures = (block for block in chapter.blocks if not isinstance(block, blocks.Bullets))
        shown += [blocks.Heading(chapter.title), *map(_with_ascii_noise, figures), *gaps]
    return terminal_blocks(shown)
