"""Several subjects' runs on one page."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from compatctl.judge.impact import GRAVEST_FIRST
from compatctl.records.section import Section
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Chapter, Code, Headline, Mark, Paragraph, Table, Text
from compatctl.report.causes import CAUSE_COLUMNS, MOST_DESCRIBED, cause_row, legend
from compatctl.report.headline import coverage, notices
from compatctl.report.markdown import document
from compatctl.report.wording import NOT_MEASURED, counted, subject_name


class Run(NamedTuple):
    summary: Summary
    sections: Sequence[Section]


def side_by_side(runs: Sequence[Run]) -> str:
    summaries = [run.summary for run in runs]
    names = [subject_name(each.subject) for each in summaries]
    warnings = [f"{name}: {text}" for name, each in zip(names, summaries, strict=True) for text in notices(each)]
    if len({coverage(each) for each in summaries}) > 1:
        warnings.append("These runs do not cover the same, so their counts cannot be set against each other.")
    blocks: list[Block] = [Table(("", *names), list(_overview(summaries))), Paragraph(legend(GRAVEST_FIRST))]
    chapters = [
        Chapter("overview", "Causes and footprint", blocks),
        *_measured(runs, names),
        *(Chapter("causes", name, _causes(each)) for name, each in zip(names, summaries, strict=True)),
    ]
    return document(Headline("Side by side", None, "", warnings, (), ()), chapters)


def _overview(summaries: Sequence[Summary]) -> Iterator[list[Text]]:
    def row(label: str, value: Callable[[Summary], Text | int | None]) -> list[Text]:
        values = map(value, summaries)
        return [label, *(NOT_MEASURED if v is None else f"{v:,}" if isinstance(v, int) else v for v in values)]

    def count(items: Sequence[object] | None) -> int | None:
        return None if items is None else len(items)

    def causes(impact: str) -> Callable[[Summary], int | None]:
        # The first release found no causes.
        return lambda run: sum(each.impact == impact for each in run.causes) if run.has_causes_measured else None

    yield row("Verdict", lambda run: Mark(run.verdict))
    yield from (row(f"Causes of impact {impact}", causes(impact)) for impact in GRAVEST_FIRST)
    yield row("Patched members", lambda run: count(run.coverage.patched))
    yield row("Of those, not exercised", lambda run: count(run.coverage.not_exercised))
    yield row("Kinds of listener", lambda run: count(run.footprint.listeners if run.footprint else None))
    yield row("Coverage", coverage)
    yield row("Hash", lambda run: Code(run.subject.hash[:12]))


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
