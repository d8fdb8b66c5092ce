"""junit.xml: a test case for each cell and boot check. Inconclusive is an error, since a skip would show as green."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from compatctl.records.summary import BootResult, Cell, Summary, Writes
from compatctl.report import wording
from compatctl.report.blocks import plain
from compatctl.report.cells import MOST_DIFFERENCES, boot_reason, differences_of, reason_of, sides_of, tally_of
from compatctl.report.commands import boot_commands, cell_commands, command_line
from compatctl.report.context import ReportContext
from compatctl.report.headline import answer, coverage_facts, headline, is_unfinished
from compatctl.report.real_apps import real_app
from compatctl.report.templating import render
from compatctl.report.writes import held_back_notice
from compatctl.values import clip, clip_pair

ELEMENTS = {"fail": "failure", "inconclusive": "error", "not-measured": "skipped"}


@dataclass(frozen=True)
class Case:
    suite: str
    name: str
    verdict: str
    message: str = ""
    lines: tuple[str, ...] = ()

    @property
    def element(self) -> str | None:
        return ELEMENTS.get(self.verdict)


def _cell_case(summary: Summary, cell: Cell) -> Case:
    if cell.verdict == "pass":
        return Case(cell.app, cell.id, "pass", lines=tuple(f"Known difference: {clip(name)}" for name in cell.known))
    lines = [f"Seeds: {tally_of(cell)}"]
    for difference in differences_of(cell)[:MOST_DIFFERENCES]:
        control, subject = clip_pair(difference.control, difference.subject)
        lines.append(clip(difference.name) + (f" after {clip(difference.after)}" if difference.after else ""))
        lines += [f"  control: {control}", f"  {sides_of(cell.evidence)[1].lower()}: {subject}"]
    lines += map(command_line, cell_commands(summary, cell))
    return Case(cell.app, cell.id, cell.verdict, reason_of(cell), tuple(lines))


def _boot_case(summary: Summary, result: BootResult) -> Case:
    commands = boot_commands(summary, [result.app]) if result.verdict != "pass" else ()
    lines = (*map(clip, result.differences), *map(command_line, commands))
    return Case(result.app, f"{result.app}/boot:{result.check}", result.verdict, boot_reason(result), lines)


def _cases(summary: Summary, context: ReportContext) -> Iterator[Case]:
    yield from (_boot_case(summary, result) for result in summary.boot)
    yield from (_cell_case(summary, cell) for cell in summary.cells)
    verdicts = {result.verdict for result in summary.boot} | {cell.verdict for cell in summary.cells}
    if is_unfinished(summary):
        ran = wording.share(summary.trials.completed, summary.trials.planned, "trial")
        yield Case("run", "every planned trial ran", "inconclusive", f"Only {ran} ran")
    elif summary.verdict != "pass" and verdicts <= {"pass"}:
        yield Case("run", "the run's verdict", summary.verdict, answer(summary))
    for each in context.included:
        yield Case("included runs", each.name, each.summary.verdict, answer(each.summary))
    for section in context.sections:
        if section.verdict:
            yield Case("measurements", section.title, section.verdict, clip(section.lead))


def _output(summary: Summary, suite: str) -> list[str]:
    """A real app's writes. Few readers of these files show properties, and most show this."""
    writes = (app.writes if (app := real_app(summary, suite)) else None) or Writes()
    lines = [f"Write sent: {clip(each)}" for each in writes.sent]
    lines += [f"Write held back: {clip(each)}" for each in writes.held_back]
    return [*lines, held_back_notice(summary)] if writes.held_back else lines


def junit(summary: Summary, context: ReportContext) -> str:
    head = headline(summary, context)
    cases = list(_cases(summary, context))
    suites: dict[str, list[Case]] = {}
    for case in cases:
        suites.setdefault(case.suite, []).append(case)
    return render(
        "junit.xml",
        subject=wording.with_caveat(summary.subject),
        counts=Counter(case.element for case in cases),
        suites=[
            (name, own, Counter(case.element for case in own), _output(summary, name)) for name, own in suites.items()
        ],
        properties=[
            *((label.lower(), plain(value)) for label, value in (*head.setup, *coverage_facts(summary))),
            ("harness", summary.harness),
            *(("notice", notice) for notice in head.notices),
        ],
    )
