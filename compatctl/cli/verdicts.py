"""How a command that judged a run ends."""

from compatctl.cli.output import out, show
from compatctl.errors import Exit
from compatctl.records.base import Verdict
from compatctl.records.summary import Summary
from compatctl.report.terminal import terminal_report
from compatctl.run.folder import RunFolder

EXITS: dict[Verdict, Exit] = {"pass": Exit.PASSED, "fail": Exit.FAILED, "inconclusive": Exit.INCONCLUSIVE}


def announce(summary: Summary, folder: RunFolder) -> Exit:
    out.print(terminal_report(summary))
    show(f"\nReport: {folder.path / 'RESULTS.md'} and {folder.path / 'report.html'}")
    return EXITS[summary.verdict]
