"""RESULTS.md, the job summary and the comparison of two runs, in Markdown."""

from collections.abc import Sequence

from compatctl.judge.diff import RunDiff
from compatctl.records.summary import Summary
from compatctl.report import provenance_chapters, verdict_chapters
from compatctl.report.blocks import Block, Chapter, Code, Headline, Paragraph
from compatctl.report.causes import causes_chapter
from compatctl.report.cells import analysis_of, cell_groups, first_cell_blocks, group_blocks
from compatctl.report.context import ReportContext
from compatctl.report.diff_chapter import baseline_chapter, diff_blocks, diff_headline
from compatctl.report.flows_chapter import flows
from compatctl.report.footprint_chapter import footprint
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.section_chapter import section_chapters
from compatctl.report.templating import render
from compatctl.report.wording import counted

# GitHub drops a step's summary whole at 1 MiB, and the step may append more, such as a diff.
JOB_SUMMARY_BYTES = 256 * 1024
JOB_SUMMARY_GROUPS = 20
DIFF_ROWS = 500
DETAILS_TITLE = "What did not pass"


def document(head: Headline, chapters: Sequence[Chapter] = (), blocks: Sequence[Block] = ()) -> str:
    return render("document.md", head=head, chapters=chapters, blocks=blocks)


def commands_hint(summary: Summary) -> list[Block]:
    where = (
        "Use ",
        Code("check" if summary.check else "run"),
        " where this run was started, and ",
        Code("replay"),
        " in the run's folder.",
    )
    return [] if summary.imported else [Paragraph(where)]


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
        *([] if summary.check else [verdict_chapters.frameworks(summary), verdict_chapters.scenarios(summary)]),
        *context.chapters,
        *footprint(summary),
        *verdict_chapters.activity(summary),
        verdict_chapters.determinism(summary),
        *verdict_chapters.known_differences(summary),
        *section_chapters(summary.subject, context.sections),
        provenance_chapters.versions(summary),
        provenance_chapters.method(summary),
        provenance_chapters.reproduction(summary),
    ]


def results_markdown(summary: Summary, context: ReportContext) -> str:
    changes = [baseline_chapter(context.baseline, DIFF_ROWS)] if context.baseline else []
    chapters = [
        *causes_chapter(summary),
        *changes,
        *installs(summary),
        flows(summary) if summary.check else verdict_chapters.matrix(summary),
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
        *([baseline_chapter(context.baseline, JOB_SUMMARY_GROUPS)] if context.baseline else []),
        *installs(summary),
        *([Chapter("details", DETAILS_TITLE, details)] if details else []),
        *(
            [flows(summary)]
            if summary.check
            else [verdict_chapters.frameworks(summary), verdict_chapters.matrix(summary)]
        ),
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
