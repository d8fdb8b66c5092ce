"""report.html: one self-contained page. Only its heat map and its list of flows grow with the run."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from compatctl.records.summary import Cell, Summary
from compatctl.report import verdict_chapters
from compatctl.report.apps_chapter import apps_chapter
from compatctl.report.baseline_chapter import baseline_chapter
from compatctl.report.blocks import Block, Chapter, Headline
from compatctl.report.causes import causes_chapter
from compatctl.report.cells import CellGroup, cell_blocks, cell_groups, tally_of
from compatctl.report.comparison import SideBySide, side_by_side
from compatctl.report.context import ReportContext
from compatctl.report.flow_views import flow_views
from compatctl.report.grid import cell_grid, state_of
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.markdown import DETAILS_TITLE, commands_hint, later_chapters, other_analyses
from compatctl.report.real_apps import scripted_part
from compatctl.report.templating import asset, render

MOST_GROUPS = 100
MOST_CELLS = 400
MOST_COMPARISONS = 60
SCREENSHOT_BYTES = 3_000_000


@dataclass(frozen=True)
class Detail:
    anchor: str
    blocks: list[Block]
    comparison: SideBySide | None


def _fair_order(groups: Sequence[CellGroup]) -> list[Cell]:
    """Each group's first cell, then each one's second: a budget then leaves no group without an example."""
    ranked = [(rank, cell) for group in groups for rank, cell in enumerate(group.cells[:MOST_CELLS])]
    return [cell for _, cell in sorted(ranked, key=lambda entry: entry[0])][:MOST_CELLS]


def _details(summary: Summary, context: ReportContext, groups: Sequence[CellGroup]) -> dict[str, Detail]:
    details = {}
    room = SCREENSHOT_BYTES
    for position, cell in enumerate(_fair_order(groups)):
        shown = cell.evidence if position < MOST_COMPARISONS else None
        compared = side_by_side(*context.records(shown), room) if shown else None
        room -= compared.picture_bytes if compared else 0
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
    scripted = scripted_part(summary)
    groups = cell_groups(scripted)
    details = _details(summary, context, groups[:MOST_GROUPS])
    changes = baseline_chapter(summary, context, verdict_chapters.MOST_ROWS)
    return render(
        "results.html",
        **_frame(headline(summary, context)),
        chapters=[*changes, *installs(summary), *later_chapters(summary, context)],
        summary=summary,
        leading=[*causes_chapter(summary), *apps_chapter(summary)],
        flows=flow_views(summary, context),
        grid=cell_grid(scripted),
        states=Counter(map(state_of, scripted.cells)),
        matrix_notes=verdict_chapters.unmeasured_checks(summary),
        details_title=DETAILS_TITLE,
        hint=commands_hint(summary),
        boot_details=verdict_chapters.boot_details(scripted),
        groups=groups[:MOST_GROUPS],
        groups_left_out=len(groups[MOST_GROUPS:]),
        details=details,
        most_comparisons=MOST_COMPARISONS,
        analyses=other_analyses(summary, context),
        state_of=state_of,
        tally_of=tally_of,
    )
