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
from compatctl.report.causes import Cause, cell_blocks, group_by_cause, tally_of
from compatctl.report.context import ReportContext
from compatctl.report.diff_chapter import baseline_chapter
from compatctl.report.grid import cell_grid, state_of
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.markdown import DETAILS_TITLE, commands_hint, later_chapters, other_analyses
from compatctl.report.templating import asset, render
from compatctl.report.timeline import Timeline, timeline
from compatctl.values import clip

MOST_CAUSES = 100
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


def _fair_order(causes: Sequence[Cause]) -> list[Cell]:
    """Each cause's first cell, then each one's second: a budget then leaves no cause without an example."""
    ranked = [(rank, cell) for cause in causes for rank, cell in enumerate(cause.cells[:MOST_CELLS])]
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


def _details(summary: Summary, context: ReportContext, causes: Sequence[Cause]) -> dict[str, Detail]:
    details = {}
    room = SCREENSHOT_BYTES
    for position, cell in enumerate(_fair_order(causes)):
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
    causes = group_by_cause(summary)
    details = _details(summary, context, causes[:MOST_CAUSES])
    changes = [baseline_chapter(context.baseline, verdict_chapters.MOST_ROWS)] if context.baseline else []
    return render(
        "results.html",
        **_frame(headline(summary, context)),
        chapters=[*changes, *installs(summary), *later_chapters(summary, context)],
        summary=summary,
        grid=cell_grid(summary),
        states=Counter(map(state_of, summary.cells)),
        matrix_notes=verdict_chapters.unmeasured_checks(summary),
        details_title=DETAILS_TITLE,
        hint=commands_hint(summary),
        boot_details=verdict_chapters.boot_details(summary),
        causes=causes[:MOST_CAUSES],
        causes_left_out=len(causes[MOST_CAUSES:]),
        details=details,
        most_comparisons=MOST_COMPARISONS,
        analyses=other_analyses(summary, context),
        state_of=state_of,
        tally_of=tally_of,
    )
