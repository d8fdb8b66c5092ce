"""check."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import (
    BesideFlag,
    BrowserFlags,
    BuildFlags,
    Flags,
    OutFlag,
    RunningFlags,
    SubjectFlags,
    VerdictFlags,
    WorkersFlag,
    flag,
    session_for,
    with_flags,
)
from compatctl.cli.output import say, show
from compatctl.cli.verdicts import announce
from compatctl.errors import Stopped

OptionalTarget = Annotated[
    str | None,
    typer.Argument(
        metavar="[TARGET]", help="A built folder, a running app's address, or an app.yaml.", show_default=False
    ),
]


@dataclass(frozen=True)
class AppFlags:
    start: Annotated[str | None, flag("App", "CMD", "Start the app with this, and stop it afterwards.")] = None
    login: Annotated[Path | None, flag("App", "FILE", "Sign in first: a flow, or Playwright's storage state.")] = None
    origin: Annotated[list[str] | None, flag("App", "URL", "Another origin of the app's backend.")] = None
    block: Annotated[list[str] | None, flag("App", "URL", "A host that the app calls and can do without.")] = None
    page_origin: Annotated[str | None, flag("App", "URL", "Serve a folder at this origin.")] = None
    har: Annotated[Path | None, flag("App", "FILE", "Answer from this recording.")] = None
    reset: Annotated[str | None, flag("App", "CMD", "Use the live backend, and run this before each trial.")] = None
    allow_writes: Annotated[
        bool, flag("App", None, "Let the crawl write, and any flow write to another machine.", "--allow-writes")
    ] = False


@dataclass(frozen=True)
class FlowFlags:
    flow: Annotated[list[str] | None, flag("Flows", "FILE", "A flow file or a folder of them, not a crawl.")] = None
    playwright: Annotated[Path | None, flag("Flows", "DIR", "Your Playwright tests, not a crawl.")] = None
    grep: Annotated[str | None, flag("Flows", "TEXT", "Only the suite's tests whose titles match.")] = None
    crawl: Annotated[bool, flag("Flows", None, "Crawl as well, also onward from each flow.", "--crawl")] = False
    mask: Annotated[list[str] | None, flag("Flows", "SELECTOR", "Leave this region out of the comparison.")] = None


@dataclass(frozen=True)
class CheckFlags:
    base: Annotated[str | None, flag("App", "TARGET", "Compare with this other build of the app.")] = None
    keep: Annotated[Path | None, flag("Flows", "DIR", "Keep flows, recording and controls for later checks.")] = None
    seed: Annotated[int | None, flag("Flows", "N", "The first seed. Default: 1.", min=0, max=2**52)] = None
    seeds: Annotated[int | None, flag("Flows", "N", "How many seeds. Default: 1.", min=1, max=10_000)] = None
    axis: Annotated[list[str] | None, flag("Selection", "NAME[=A,B]", "Also run under an axis's values.")] = None


@with_flags(
    AppFlags,
    FlowFlags,
    CheckFlags,
    SubjectFlags,
    BesideFlag,
    VerdictFlags,
    BrowserFlags,
    BuildFlags,
    WorkersFlag,
    OutFlag,
    RunningFlags,
)
def check(
    flags: Flags,
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="A built folder, a running app's address, or an app.yaml.")
    ],
) -> None:
    """Check any app with and without the subject, on its own backend. It needs no YAML and no rebuild."""
    from compatctl.appcheck import command
    from compatctl.appcheck.options import split_flags
    from compatctl.report.commands import command_line, resume_command
    from compatctl.store.folder import FLOWS_FOLDER

    own, shared = split_flags(flags | {"target": target})
    with session_for(shared) as session:
        summary, cut_short = command.check(session, own)
    code = announce(summary)
    if summary.folder and (summary.folder / FLOWS_FOLDER).is_dir():
        show(f"What the crawl did, to edit and give to --flow: {summary.folder / FLOWS_FOLDER}")
    if cut_short and summary.folder:
        say(f"The check is not finished. To continue: {command_line(resume_command(summary, summary.folder))}")
    raise typer.Exit(cut_short.exit_code if isinstance(cut_short, Stopped) else code)
