"""How a command that judged something ends."""

from pathlib import Path
from typing import TYPE_CHECKING

from compatctl.cli.output import out, show
from compatctl.errors import EXITS, Exit

if TYPE_CHECKING:
    from compatctl.measure.measurement import Measured
    from compatctl.records.summary import Summary
    from compatctl.store.folder import RunFolder


def announce(summary: "Summary") -> Exit:
    from compatctl.assembly import REPORTS
    from compatctl.report.terminal import terminal_report

    out.print(terminal_report(summary, REPORTS.extension.facts(summary)))
    if summary.folder:
        _point_to(summary.folder)
    return EXITS[summary.verdict]


def announce_measurement(source: "RunFolder", measured: "Measured", folder: Path) -> Exit:
    from compatctl.report.terminal import terminal_sections

    out.print(terminal_sections(source.read_plan().subject_info, list(measured.sections.values())))
    _point_to(folder)
    return measured.exit_code


def _point_to(folder: Path) -> None:
    show(f"\nReport: {folder / 'RESULTS.md'} and {folder / 'report.html'}")
