"""Another run of the same subject, such as that of the real apps, as a chapter of this run's report."""

from compatctl.report.apps_chapter import apps_chapter
from compatctl.report.baseline_chapter import baseline_chapter
from compatctl.report.blocks import Block, Chapter, Code, Folded, Mark, Paragraph, Table, Text
from compatctl.report.causes import CAUSE_COLUMNS, cause_row
from compatctl.report.cells import boot_reason, reason_of
from compatctl.report.context import Included, ReportContext
from compatctl.report.grid import state_of
from compatctl.report.headline import headline
from compatctl.report.installs_chapter import installs
from compatctl.report.network_chapter import network_chapter
from compatctl.report.verdict_chapters import bounded_table

MOST_ROWS = 30


def included_chapters(context: ReportContext) -> list[Chapter]:
    return [Chapter(f"included-{at}", each.title, _blocks(each)) for at, each in enumerate(context.included, 1)]


def _blocks(included: Included) -> list[Block]:
    run, context = included.summary, included.context
    head = headline(run, context)
    problems: list[list[Text]] = [
        [Code(cell.id), Mark(state_of(cell)), reason_of(cell)] for cell in run.cells if cell.verdict != "pass"
    ]
    problems += [[Code(f"{b.app} {b.check}"), Mark(b.verdict), boot_reason(b)] for b in run.boot if b.verdict != "pass"]
    folded = [*baseline_chapter(run, context, MOST_ROWS), *context.chapters]
    return [
        Paragraph((Mark(run.verdict), ": ", " ".join([head.answer, *head.notices]))),
        *bounded_table(CAUSE_COLUMNS, [cause_row(cause) for cause in run.causes], MOST_ROWS),
        *(block for chapter in (*apps_chapter(run), *network_chapter(run), *installs(run)) for block in chapter.blocks),
        *bounded_table(("Did not pass", "Verdict", "Why"), problems, MOST_ROWS),
        Folded("Summary", [Table(("", ""), [*head.results, *head.setup])]),
        *(Folded(chapter.title, chapter.blocks) for chapter in folded),
        Paragraph("That run's own report has the evidence, and the commands that show each result again."),
    ]
