"""What changed since an earlier run: its cells, its headline's figures and its measurements."""

from collections.abc import Iterator, Mapping, Sequence

from compatctl.records.section import Section
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Chapter, Heading, Paragraph, Text
from compatctl.report.context import Baseline, ReportContext
from compatctl.report.diff_chapter import diff_blocks, diff_headline
from compatctl.report.headline import coverage, result_facts, section_fact
from compatctl.report.verdict_chapters import bounded_table
from compatctl.report.wording import NOT_MEASURED

TITLE = "Changes since the baseline"
NOT_ALL_CHANGES = "Times and memory also differ between two runs of one version, and more so between two machines."


def baseline_chapter(summary: Summary, context: ReportContext, most_rows: int) -> list[Chapter]:
    if not (baseline := context.baseline):
        return []
    head = diff_headline(baseline.diff)
    blocks = [
        Paragraph(" ".join([f"{head.title}.", head.answer, *head.notices])),
        *diff_blocks(baseline.diff, most_rows),
        *_figures(summary, context, baseline, most_rows),
    ]
    old, new = _measured(baseline.sections), _measured(context.sections)
    if measured := _changed("Measurements that changed", old, new, most_rows):
        blocks += [*measured, Paragraph(NOT_ALL_CHANGES)]
    return [Chapter("baseline", TITLE, blocks)]


def _figures(summary: Summary, context: ReportContext, baseline: Baseline, most_rows: int) -> list[Block]:
    """Fewer bugs fixed, or more false findings, is no new difference, and would show nowhere else."""
    old, new = (
        {"Coverage": coverage(run), **dict(result_facts(run, facts))}
        for run, facts in ((baseline.summary, baseline.facts), (summary, context.facts))
    )
    return _changed("Figures that changed", old, new, most_rows)


def _measured(sections: Sequence[Section]) -> dict[str, Text]:
    def figures(section: Section) -> Iterator[tuple[str, Text]]:
        yield section_fact(section)
        for table in section.tables:
            yield from ((f"{label}, added on {table.title}", added) for label, added in table.added.items())

    return {label: text for section in sections for label, text in figures(section)}


def _changed(title: str, old: Mapping[str, Text], new: Mapping[str, Text], most_rows: int) -> list[Block]:
    rows: list[list[Text]] = [
        [label, old.get(label, NOT_MEASURED), new.get(label, NOT_MEASURED)]
        for label in {**new, **old}
        if old.get(label) != new.get(label)
    ]
    return [Heading(title), *bounded_table(("", "Old", "New"), rows, most_rows)] if rows else []
