"""Several subjects' runs on one page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compatctl.judge.impact import GRAVEST_FIRST
from compatctl.records.section import Section
from compatctl.records.summary import RealApp, Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Headline, Mark, Paragraph, Table, Text
from compatctl.report.causes import CAUSE_COLUMNS, MOST_DESCRIBED, cause_row, legend
from compatctl.report.headline import coverage, notices
from compatctl.report.markdown import document
from compatctl.report.real_apps import has_only_real_apps
from compatctl.report.wording import NOT_MEASURED, counted, subject_name
from compatctl.values import worst

OVERVIEW_COLUMNS = (
    *("Subject", "Verdict", *(f"Causes: {impact}" for impact in GRAVEST_FIRST)),
    *("Patched members", "Of those, not exercised", "Kinds of listener", "Hash"),
)


class Run(NamedTuple):
    summary: Summary
    sections: Sequence[Section]


def side_by_side(runs: Sequence[Run]) -> str:
    """Where other runs are of scripted apps, one of real apps gets a chapter and stays out of their table."""
    warnings = [f"{_name(run)}: {text}" for run in runs for text in notices(run.summary)]
    alike = [run for run in runs if not has_only_real_apps(run.summary)] or runs
    covered = {coverage(run.summary) for run in alike}
    if len(covered) > 1:
        warnings.append("These runs do not cover the same, so their counts cannot be set against each other.")
        scope: Block = Bullets([f"{_name(run)}: {coverage(run.summary)}" for run in alike])
    else:
        scope = Paragraph(f"Each run covers {covered.pop()}.")
    table = Table(OVERVIEW_COLUMNS, [_overview(run) for run in alike])
    overview: list[Block] = [table, Paragraph(legend(GRAVEST_FIRST)), scope]
    chapters = [Chapter("overview", "Causes and footprint", overview), *_measured(runs, [*map(_name, runs)])]
    for run in runs:
        if has_only_real_apps(run.summary) and not run.summary.check:
            blocks: list[Block] = [_real_apps(run.summary), *_causes(run.summary)]
            chapters.append(Chapter("causes", f"{_name(run)} on real apps", blocks))
        else:
            chapters.append(Chapter("causes", _name(run), _causes(run.summary)))
    return document(Headline("Side by side", None, "", warnings, (), ()), chapters)


def _name(run: Run) -> str:
    return subject_name(run.summary.subject)


def _overview(run: Run) -> list[Text]:
    summary, impacts = run.summary, Counter(cause.impact for cause in run.summary.causes)
    listeners = summary.footprint.listeners if summary.footprint else None
    # The first release found no causes.
    counts = [impacts[impact] if summary.has_causes_measured else None for impact in GRAVEST_FIRST]
    counts += [
        None if each is None else len(each)
        for each in (summary.coverage.patched, summary.coverage.not_exercised, listeners)
    ]
    figures = (NOT_MEASURED if count is None else f"{count:,}" for count in counts)
    return [_name(run), Mark(summary.verdict), *figures, Code(summary.subject.hash[:12])]


def _real_apps(summary: Summary) -> Table:
    def row(app: RealApp) -> list[Text]:
        verdicts = [each.verdict for each in summary.cells if each.app == app.name]
        verdicts += [each.verdict for each in summary.boot if each.app == app.name]
        mark = Mark(worst(verdicts) if verdicts and not app.problem else "not-measured")
        return [Code(app.name), summary.titles.get(app.name, ""), mark]

    return Table(("App", "What it is", "Verdict"), [*map(row, summary.real_apps)])


def _measured(runs: Sequence[Run], names: Sequence[str]) -> Iterator[Chapter]:
    """What each subject adds, from the tables that tell it."""
    tables: dict[str, dict[str, dict[int, str]]] = {}
    for index, run in enumerate(runs):
        for section in run.sections:
            for table in (each for each in section.tables if each.added):
                figures = tables.setdefault(f"{section.title} added on {table.title}", {})
                for label, added in table.added.items():
                    figures.setdefault(label, {})[index] = added
    for title, figures in tables.items():
        rows = [[label, *(own.get(i, NOT_MEASURED) for i in range(len(runs)))] for label, own in figures.items()]
        yield Chapter("measured", title, [Table(("", *names), rows)])
    if not tables:
        yield Chapter("measured", "Size and cost", [Paragraph(("Not measured. See ", Code("measure cost"), "."))])


def _causes(summary: Summary) -> list[Block]:
    if not summary.causes:
        return [Paragraph("No cause was found." if summary.has_causes_measured else "Its release looked for none.")]
    rest = len(summary.causes[MOST_DESCRIBED:])
    table = Table(CAUSE_COLUMNS, [cause_row(cause) for cause in summary.causes[:MOST_DESCRIBED]])
    return [table, *[Paragraph(f"{counted(rest, 'more cause')} in its own report.")] * bool(rest)]
