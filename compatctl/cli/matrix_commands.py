"""run, plan, list, build and bench."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import (
    PLANNING,
    BesideFlag,
    FailOnFlag,
    Flags,
    OutFlag,
    RunningFlags,
    VerdictFlags,
    WorkersFlag,
    flag,
    session_for,
    with_flags,
)
from compatctl.cli.output import say, show
from compatctl.cli.verdicts import announce
from compatctl.errors import EXITS, Exit, Stopped


@dataclass(frozen=True)
class HostFlag:
    model_host: Annotated[
        str | None, flag("Subject", "page|shared", "shared loads the model once for each worker. Default: page.")
    ] = None


@dataclass(frozen=True)
class PlanFlag:
    plan: Annotated[Path | None, flag("Running", "DIR", "Run what `compatctl plan` wrote.")] = None


@with_flags(*PLANNING, BesideFlag, HostFlag, VerdictFlags, WorkersFlag, OutFlag, PlanFlag, RunningFlags)
def run(flags: Flags) -> None:
    """Build the apps, run each scenario with and without the subject, and write RESULTS.md."""
    from compatctl.engine.running import resume_command, run_matrix

    with session_for(flags) as session:
        try:
            summary, cut_short = run_matrix(session)
        except Stopped:
            if session.options.resume:
                say(f"Stopped before any new trial. To continue: {resume_command(session.options)}")
            raise
    code = announce(summary)
    if cut_short:
        say(f"The run is not finished. To continue: {resume_command(session.options, summary.folder)}")
    raise typer.Exit(cut_short.exit_code if isinstance(cut_short, Stopped) else code)


@with_flags(*PLANNING, BesideFlag, HostFlag, FailOnFlag, WorkersFlag, OutFlag)
def plan(flags: Flags) -> None:
    """Resolve and pack the subject once, and say how many trials there are and how long they take."""
    from compatctl.engine.running import write_plan

    with session_for(flags) as session:
        show(write_plan(session))


def list_definitions(
    matrix: Annotated[Path | None, typer.Option(metavar="FILE", help="Your matrix.yaml.")] = None,
) -> None:
    """Show the apps, layers, scenarios, subjects, presets and axes that there are."""
    from compatctl.definitions.catalog import load_catalog
    from compatctl.plan.listing import list_catalog

    show(list_catalog(load_catalog(matrix)))


@with_flags(*PLANNING)
def build(flags: Flags) -> None:
    """Build each selected app with and without the subject, into the cache."""
    from compatctl.engine.running import build_apps

    with session_for(flags) as session:
        verdict, text = build_apps(session)
    show(text)
    raise typer.Exit(Exit.USAGE if verdict == "inconclusive" else EXITS[verdict])


@with_flags(*PLANNING, WorkersFlag)
def bench(
    flags: Flags,
    methods: Annotated[
        str, typer.Option(metavar="A,B", help="Only these methods.")
    ] = "baseline,real,virtual,floor,whole,pr,check",
) -> None:
    """Time each method, whole runs, `pr` and a `check` of each real app in --apps. Keep the machine idle."""
    from compatctl.bench.timing import by_method, trial_methods_and_commands
    from compatctl.bench.whole_runs import first_and_second

    of_trials, commands = trial_methods_and_commands(methods.split(","))
    reference = {"preset": flags["preset"] or "reference", "seeds": flags["seeds"] or 2}
    if of_trials:
        with session_for(flags, **reference) as session:
            show(by_method(session, of_trials))
    if commands:
        # None of the reference matrix's scenarios runs on a real app, so that preset would drop those in --apps.
        with session_for(flags, **({} if flags["apps"] else reference)) as session:
            show(first_and_second(session, commands))
