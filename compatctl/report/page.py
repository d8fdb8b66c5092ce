"""report.html: one self-contained page. Only its heat map grows with the number of cells."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from compatctl.records.summary import Cell, Summary
from compatctl.report import comparison, verdict_chapters
from compatctl.report.blocks import Block, Chapter, Headline
from compatctl.report.causes import causes_chapter
from compatctl.report.cells import CellGroup, cell_blocks, cell_groups, tally_of
from compatctl.report.context import ReportContext
from compatctl.report.diff_chapter import baseline_chapter
from compatctl.report.flows_chapter import flows
from compatctl.report.grid import cell_grid, state_of
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.markdown import DETAILS_TITLE, commands_hint, later_chapters, other_analyses
from compatctl.report.templating import asset, render
from compatctl.report.timeline import Timeline, timeline
from compatctl.values import clip

MOST_GROUPS = 100
MOST_CELLS = 400
MOST_COMPARISONS = 60
SCREENSHOT_BYTES = 3_000_000


@dataclass(frozen=True)
class SideBySide:
    endings: list[str]
    timeline: Timeline
    dom: list[tuple[str, str]] | None
    screenshots: list[str | None]
    screenshots_left_out: bool


@dataclass(frozen=True)
class Detail:
    anchor: str
    blocks: list[Block]
    comparison: SideBySide | None


def _fair_order(groups: Sequence[CellGroup]) -> list[Cell]:
    """Each group's first cell, then each one's second: a budget then leaves no group without an example."""
    ranked = [(rank, cell) for group in groups for rank, cell in enumerate(group.cells[:MOST_CELLS])]
    return [cell for _, cell in sorted(ranked, key=lambda entry: entry[0])][:MOST_CELLS]


def _compare(cell: Cell, context: ReportContext, screenshot_room: int) -> SideBySide | None:
    control, subject = context.records(cell.evidence) if cell.evidence else (None, None)
    if control is None and subject is None:
        return None
    pictures = [comparison.screenshot(control), comparison.screenshot(subject)]
    too_large = sum(len(picture or "") for picture in pictures) > screenshot_room
    return SideBySide(
        endings=[
            clip(f"{record.ending}: {record.detail}" if record.detail else record.ending) if record else "no record"
            for record in (control, subject)
        ],
        timeline=timeline(control, subject),
        dom=comparison.dom_difference(control, subject) if control and subject else None,
        screenshots=[None, None] if too_large else pictures,
        screenshots_left_out=too_large,
    )


def _details(summary: Summary, context: ReportContext, groups: Sequence[CellGroup]) -> dict[str, Detail]:
    details = {}
    room = SCREENSHOT_BYTES
    for position, cell in enumerate(_fair_order(groups)):
        compared = _compare(cell, context, room) if position < MOST_COMPARISONS else None
        room -= sum(len(picture or "") for picture in compared.screenshots) if compared else 0
        details[cell.id] = Detail(f"cell-{cell.id}", cell_blocks(summary, cell, context.notes), compared)
    return details


def _frame(head: Headline) -> dict[str, object]:
    script = asset("report.js")
    return {
        "head": head,
        "style": Markup(asset("report.css")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }


def plain_page(head: Headline, chapters: Sequence[Chapter]) -> str:
    return render("page.html", **_frame(head), chapters=chapters)


def results_page(summary: Summary, context: ReportContext) -> str:
    groups = cell_groups(summary)
    details = _details(summary, context, groups[:MOST_GROUPS])
    changes = [baseline_chapter(context.baseline, verdict_chapters.MOST_ROWS)] if context.baseline else []
    return render(
        "results.html",
        **_frame(headline(summary, context)),
        chapters=[*changes, *installs(summary), *later_chapters(summary, context)],
        summary=summary,
        leading=[*causes_chapter(summary), *([flows(summary)] if summary.check else [])],
        grid=cell_grid(summary),
        states=Counter(map(state_of, summary.cells)),
        matrix_notes=verdict_chapters.unmeasured_checks(summary),
        details_title=DETAILS_TITLE,
        hint=commands_hint(summary),
        boot_details=verdict_chapters.boot_details(summary),
        groups=groups[:MOST_GROUPS],
        groups_left_out=len(groups[MOST_GROUPS:]),
        details=details,
        most_comparisons=MOST_COMPARISONS,
        analyses=other_analyses(summary, context),
        state_of=state_of,
        tally_of=tally_of,
    )
