"""known, replay, explore and bisect."""

from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.check_command import AppFlags, FlowFlags, OptionalTarget
from compatctl.cli.options import PLANNING, BuildFlags, Flags, OutFlag, WorkersFlag, flag, session_for, with_flags
from compatctl.cli.output import say, show
from compatctl.errors import UsageError
from compatctl.report.wording import counted

RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.", show_default=False)]


def known(
    run: RunArgument,
    out: Annotated[Path, flag("File", "FILE", "The file to write, or to add to.")],
    reason: Annotated[str | None, flag("File", "TEXT", "Why they are accepted. Default: what differed.")] = None,
    cause: Annotated[list[str] | None, flag("File", "ID", "Accept only this cause's differences.")] = None,
) -> None:
    """Accept a run's confirmed differences by writing them to a known-differences file."""
    from compatctl.assembly import REPORTS
    from compatctl.store.known_file import accept

    entries, left = accept(run, out, reason, REPORTS.load(run).causes_named(cause) if cause else None)
    show("".join(f"{entry.cells}  {entry.difference}\n" for entry in entries) + f"{out}: {len(entries)} added.")
    if undecided := sum(pair.resolution.verdict == "inconclusive" for pair in left):
        say(f"Left out, as inconclusive or not run: {counted(undecided, 'pair')}.")
    if wrong := len(left) - undecided:
        say(f"Still failing, since no entry excuses an ending that the oracle calls wrong: {counted(wrong, 'pair')}.")


@with_flags(BuildFlags, WorkersFlag)
def replay(
    flags: Flags,
    run: RunArgument,
    trial: Annotated[str, typer.Argument(metavar="TRIAL", help="Such as plain-html/fetch/a/observe/1.")],
    headed: Annotated[bool, flag("Replay", None, "Also show it in a window.", "--headed")] = False,
    emit_test: Annotated[Path | None, flag("Replay", "FILE", "Write a Playwright test: NAME.spec.js.")] = None,
    difference: Annotated[list[str] | None, flag("Replay", "NAME", "The test asserts only this one.")] = None,
    out: Annotated[Path | None, flag("Replay", "DIR", "For screenshots and traces. Default: in RUN/replays/.")] = None,
    matrix: Annotated[Path | None, flag("Replay", "FILE", "The run's matrix.yaml, if it is not found.")] = None,
    model: Annotated[Path | None, flag("Replay", "DIR", "The run's model, if it is not found.")] = None,
    reset: Annotated[str | None, flag("Replay", "CMD", "For a check of a live backend: its --reset.")] = None,
) -> None:
    """Repeat a trial beside its control, from the recorded schedule."""
    from compatctl.replay import command

    with session_for(flags, out=out, matrix=matrix, model=model, reset=reset) as session:
        code, text = command.replay(session, run, trial, emit_test, difference or (), headed=headed)
    show(text)
    raise typer.Exit(code)


@with_flags(AppFlags, FlowFlags, *PLANNING, WorkersFlag, OutFlag)
def explore(
    flags: Flags,
    target: OptionalTarget = None,
    keep: Annotated[Path | None, flag("Flows", "DIR", "Keep the flows and the recording for later.")] = None,
    time_limit: Annotated[
        float | None, flag("Running", "SECONDS", "Then stop, and tell what was found. Default: as for check.", min=1)
    ] = None,
    crawl_time: Annotated[float | None, flag("Running", "SECONDS", "The longest crawl. Default: 180.", min=1)] = None,
    delay: Annotated[str | None, flag("Orders", "LEAST-MOST", "A scripted answer's ms. Default: 100-1000.")] = None,
    reorder: Annotated[
        bool, flag("Orders", None, "Let answers overtake each other (the default).", "--reorder/--no-reorder")
    ] = True,
    routes: Annotated[list[str] | None, flag("Orders", "A,B", "Delay only these routes.")] = None,
) -> None:
    """Look for an app's own races, by making its answers late. It takes any app as check does, or the matrix's."""
    from compatctl.appcheck.command import chooser
    from compatctl.appcheck.options import take_app_flags
    from compatctl.engine.options import split_names
    from compatctl.explore import findings, races, targets, trials

    flags |= {"keep": keep, "time_limit": time_limit, "crawl_time": crawl_time}
    own = take_app_flags(flags, target)
    with session_for(flags) as session:
        sources = session.options.sources
        chosen = chooser(session, own, needs_subject=False)(sources, None) if own else targets.real_apps_chosen(session)
        if chosen and (delay or routes or not reorder):
            raise UsageError("--delay, --routes and --no-reorder are for scripted scenarios. Leave the flag out.")
        if chosen:
            found, folder = targets.explore_targets(session, *chosen)
            show(f"{races.describe(found)}\nIn {folder}: {races.contents(found)}")
            raise typer.Exit(found.exit)
        exploration, file = trials.explore(session, delay or "100-1000", split_names(routes or ()), reorder=reorder)
    show(f"{findings.describe(exploration)}\n\nEach seed's order: {file}")
    raise typer.Exit(exploration.exit)


@with_flags(*PLANNING, WorkersFlag, OutFlag)
def bisect(
    flags: Flags,
    good: Annotated[str, flag("Search", "VERSION", "One without the fault. If it is the newer, the fix is sought.")],
    bad: Annotated[str, flag("Search", "VERSION", "One with the fault.")],
    difference: Annotated[
        list[str] | None, flag("Search", "NAME", "Look only for this difference, whatever its values.")
    ] = None,
    cause: Annotated[list[str] | None, flag("Search", "ID", "Look only for this cause.")] = None,
    prereleases: Annotated[bool, flag("Search", None, "Also try prereleases.", "--prereleases")] = False,
) -> None:
    """Find the first bad version of the subject's first package, or of the one that `--package NAME` names."""
    from compatctl.bisect import releases

    with session_for(flags) as session:
        code, text = releases.bisect(session, good, bad, difference or (), cause or (), prereleases=prereleases)
    show(text)
    raise typer.Exit(code)
