"""RESULTS.md, the job summary and the comparison of two runs, in Markdown."""

from collections.abc import Sequence

from compatctl.judge.diff import RunDiff
from compatctl.records.summary import Summary
from compatctl.report import provenance_chapters, verdict_chapters
from compatctl.report.apps_chapter import apps_chapter
from compatctl.report.baseline_chapter import baseline_chapter
from compatctl.report.blocks import Block, Chapter, Code, Headline, Paragraph
from compatctl.report.causes import causes_chapter
from compatctl.report.cells import analysis_of, cell_groups, first_cell_blocks, group_blocks
from compatctl.report.commands import is_live
from compatctl.report.context import ReportContext
from compatctl.report.diff_chapter import diff_blocks, diff_headline
from compatctl.report.flows_chapter import flows_chapter
from compatctl.report.footprint_chapter import footprint
from compatctl.report.headline import headline
from compatctl.report.included_chapter import included_chapters
from compatctl.report.installs_chapter import installs
from compatctl.report.known_chapter import known_chapter
from compatctl.report.limits_chapter import limits_chapter
from compatctl.report.network_chapter import network_chapter
from compatctl.report.reach import reach_chapter
from compatctl.report.real_apps import has_only_real_apps, scripted_part
from compatctl.report.section_chapter import section_chapters
from compatctl.report.templating import render
from compatctl.report.varying import varying_chapter
from compatctl.report.wording import counted
from compatctl.report.writes import writes_chapter

# GitHub drops a step's summary whole at 1 MiB, and the step may append more, such as a diff.
JOB_SUMMARY_BYTES = 256 * 1024
JOB_SUMMARY_GROUPS = 20
DIFF_ROWS = 500
DETAILS_TITLE = "What did not pass"


def document(head: Headline, chapters: Sequence[Chapter] = (), blocks: Sequence[Block] = ()) -> str:
    return render("document.md", head=head, chapters=chapters, blocks=blocks)


def commands_hint(summary: Summary) -> list[Block]:
    if summary.imported:
        return []
    again, replay = Code(f"compatctl {'check' if summary.check else 'run'}"), Code("compatctl replay")
    where = (
        "To see a result again, use its ",
        again,
        " where this run was started, or its ",
        replay,
        " in the run's folder.",
    )
    blocks: list[Block] = [Paragraph(where), *provenance_chapters.masks_hint(summary)]
    if any(is_live(summary, cell.app) for cell in summary.cells):
        command = Code("compatctl replay FOLDER TRIAL --reset CMD")
        lead = "To replay a trial on a live backend, start the app, and run "
        blocks.append(Paragraph((lead, command, " where this run was started. A trial is a cell, a slash and a seed.")))
    return blocks


def _matrix(summary: Summary) -> list[Chapter]:
    return [] if has_only_real_apps(summary) else [verdict_chapters.matrix(scripted_part(summary))]


def _frameworks(summary: Summary) -> list[Chapter]:
    return [] if has_only_real_apps(summary) else [verdict_chapters.frameworks(scripted_part(summary))]


def other_analyses(summary: Summary, context: ReportContext) -> list[Block]:
    """Notes on cells that passed, which have no details to stand in."""
    return [
        Paragraph(("Analysis of ", Code(cell.id), f", which passed: {analysis}"))
        for cell in summary.cells
        if cell.verdict == "pass" and (analysis := analysis_of(cell, context.notes))
    ]


def _details(summary: Summary, context: ReportContext) -> Chapter:
    blocks = [block for group in cell_groups(summary) for block in group_blocks(summary, group, context.notes)]
    blocks += verdict_chapters.boot_details(summary)
    blocks = [*commands_hint(summary), *blocks] if blocks else [Paragraph("None.")]
    return Chapter("details", DETAILS_TITLE, [*blocks, *other_analyses(summary, context)])


def later_chapters(summary: Summary, context: ReportContext) -> list[Chapter]:
    """Those that follow the matrix and its failures, in every format."""
    return [
        *network_chapter(summary),
        *writes_chapter(summary),
        *reach_chapter(summary),
        *varying_chapter(summary),
        *_frameworks(summary),
        *([] if has_only_real_apps(summary) else [verdict_chapters.scenarios(scripted_part(summary))]),
        *context.chapters,
        *footprint(summary),
        *verdict_chapters.activity(summary),
        *verdict_chapters.determinism(summary),
        *known_chapter(summary),
        *included_chapters(context),
        *section_chapters(summary.subject, context.sections),
        *limits_chapter(summary, context),
        provenance_chapters.versions(summary),
        provenance_chapters.method(summary),
        provenance_chapters.reproduction(summary),
    ]


def results_markdown(summary: Summary, context: ReportContext) -> str:
    chapters = [
        *causes_chapter(summary),
        *baseline_chapter(summary, context, DIFF_ROWS),
        *installs(summary),
        *apps_chapter(summary),
        *flows_chapter(summary),
        *_matrix(summary),
        _details(summary, context),
    ]
    return document(headline(summary, context), [*chapters, *later_chapters(summary, context)])


def job_summary(summary: Summary, context: ReportContext) -> str:
    """The headline, then whole chapters for as long as they fit the budget."""
    head = headline(summary, context)
    groups = cell_groups(summary)
    details = [block for group in groups[:JOB_SUMMARY_GROUPS] for block in first_cell_blocks(summary, group, {})]
    if len(groups) > JOB_SUMMARY_GROUPS:
        details.append(Paragraph(f"{counted(len(groups) - JOB_SUMMARY_GROUPS, 'more group')} not shown."))
    chapters = [
        *causes_chapter(summary),
        *baseline_chapter(summary, context, JOB_SUMMARY_GROUPS),
        *installs(summary),
        *([Chapter("details", DETAILS_TITLE, details)] if details else []),
        *apps_chapter(summary),
        *network_chapter(summary),
        *writes_chapter(summary),
        *flows_chapter(summary),
        *included_chapters(context),
        *_frameworks(summary),
        *_matrix(summary),
    ]
    pointer = "The full report is RESULTS.md, with report.html, in the run's folder."
    for kept in range(len(chapters), -1, -1):
        left_out = "".join(f" Left out here for size: {chapter.title}." for chapter in chapters[kept:])
        text = document(head, chapters[:kept], [Paragraph(pointer + left_out)])
        if len(text.encode()) <= JOB_SUMMARY_BYTES:
            return text
    return text.encode()[:JOB_SUMMARY_BYTES].decode(errors="ignore")


def render_diff_markdown(diff: RunDiff) -> str:
    return document(diff_headline(diff), blocks=diff_blocks(diff, DIFF_ROWS))
