"""Turns a measurement's section into a chapter, and its plot into SVG."""

import re
from collections.abc import Sequence

from compatctl.records.provenance import SubjectInfo
from compatctl.records.section import IntervalPlot, Section
from compatctl.report import wording
from compatctl.report.blocks import Block, Bullets, Chapter, Figure, Heading, Mark, Paragraph, Table
from compatctl.report.templating import render
from compatctl.values import clip

WIDTH, AXIS_LEFT, AXIS_RIGHT = 760, 250, 560
TOP, ROW_HEIGHT = 62, 28


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value + 0.0:.3g}"


def plot_svg(subject: SubjectInfo, plot: IntervalPlot) -> str:
    values = [0.0, *(value for row in plot.rows for value in (row.estimate, row.low, row.high, *(row.noise or ())))]
    least, most = (min(values), max(values)) if any(values) else (-1.0, 1.0)

    def x(value: float) -> float:
        return round(AXIS_LEFT + (value - least) / (most - least) * (AXIS_RIGHT - AXIS_LEFT), 1)

    rows = [
        {
            "y": TOP + ROW_HEIGHT * index + ROW_HEIGHT // 2,
            "label": clip(row.label, 36),
            "estimate": x(row.estimate),
            "interval": (x(row.low), x(row.high)),
            "noise": sorted(map(x, row.noise)) if row.noise else None,
            "text": f"{_figure(row.estimate)} ({_figure(row.low)} to {_figure(row.high)})",
        }
        for index, row in enumerate(plot.rows)
    ]
    ends = [value for value in (least, most) if abs(x(value) - x(0)) > 40]
    return render(
        "plot.svg",
        title=clip(plot.title, 80) + (f" ({plot.unit})" if plot.unit else ""),
        subtitle=wording.with_caveat(subject),
        rows=rows,
        ticks=[(x(value), _figure(value)) for value in (0.0, *ends)],
        width=WIDTH,
        axis=(AXIS_LEFT, AXIS_RIGHT),
        top=TOP,
        bottom=TOP + ROW_HEIGHT * len(rows),
    )


def section_chapters(subject: SubjectInfo, sections: Sequence[Section]) -> list[Chapter]:
    chapters = []
    for position, section in enumerate(sections, 1):
        anchor = "-".join(["plot", str(position), *re.findall("[a-z0-9]+", section.title.lower()[:40])])
        blocks: list[Block] = [
            Paragraph((Mark(section.verdict), f": {section.lead}") if section.verdict else section.lead)
        ]
        if section.plot and section.plot.rows:
            blocks.append(Figure(section.plot.title, f"{anchor}.svg", plot_svg(subject, section.plot)))
        for table in section.tables:
            blocks += [*([Heading(table.title)] if table.title else []), Table(table.columns, table.rows)]
        if section.notes:
            blocks.append(Bullets(section.notes))
        chapters.append(Chapter(f"measurement-{position}", section.title, blocks))
    return chapters


def plot_files(chapters: Sequence[Chapter]) -> dict[str, str]:
    return {block.file: block.svg for chapter in chapters for block in chapter.blocks if isinstance(block, Figure)}
