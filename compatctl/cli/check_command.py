"""check."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import (
    BrowserFlags,
    BuildFlags,
    Flags,
    OutFlag,
    SubjectFlags,
    VerdictFlags,
    WorkersFlag,
    flag,
    session_for,
    with_flags,
)
from compatctl.cli.output import show
from compatctl.cli.verdicts import announce
from compatctl.errors import Stopped


@dataclass(frozen=True)
class AppFlags:
    base: Annotated[str | None, flag("App", "TARGET", "Compare with this other build of the app.")] = None
    start: Annotated[str | None, flag("App", "CMD", "Start the app with this, and stop it afterwards.")] = None
    origin: Annotated[list[str] | None, flag("App", "URL", "Another origin of the app's backend.")] = None
    har: Annotated[Path | None, flag("App", "FILE", "Answer from this recording.")] = None
    reset: Annotated[str | None, flag("App", "CMD", "Use the live backend, and run this before each trial.")] = None
    allow_writes: Annotated[
        bool, flag("App", None, "Let writes reach a backend that is not on this machine.", "--allow-writes")
    ] = False
    flow: Annotated[list[str] | None, flag("Flows", "FILE", "A flow file or a folder of them, not a crawl.")] = None
    playwright: Annotated[Path | None, flag("Flows", "DIR", "Your Playwright tests, not a crawl.")] = None
    seed: Annotated[int | None, flag("Flows", "N", "The crawl's seed. Default: 1.", min=0, max=2**52)] = None
    mask: Annotated[list[str] | None, flag("Flows", "SELECTOR", "Leave this region out of the comparison.")] = None


@with_flags(AppFlags, SubjectFlags, VerdictFlags, BrowserFlags, BuildFlags, WorkersFlag, OutFlag)
def check(
    flags: Flags,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A built folder, or a running app's address.")],
) -> None:
    """Check any app with and without the subject, on its own backend. It needs no YAML and no rebuild."""
    from compatctl.appcheck import command
    from compatctl.appcheck.flows import FLOWS_FOLDER
    from compatctl.appcheck.options import CheckOptions

    own, shared = CheckOptions.split(flags | {"target": target})
    with session_for(shared) as session:
        summary, cut_short = command.check(session, own)
    code = announce(summary)
    if summary.folder and (summary.folder / FLOWS_FOLDER).is_dir():
        show(f"What the crawl did, to edit and give to --flow: {summary.folder / FLOWS_FOLDER}")
    raise typer.Exit(cut_short.exit_code if isinstance(cut_short, Stopped) else code)
