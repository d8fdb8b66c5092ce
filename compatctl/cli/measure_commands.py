"""measure cost, measure visual and measure flows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from compatctl.cli.options import BuildFlags, Out, SubjectFlags, flag, with_flag_groups

Clock = Annotated[str | None, flag("Selection", "virtual|real", "Default: the subject's, else virtual.")]
FLOW_TIMEOUT_S = 300


@dataclass(frozen=True)
class MeasureFlags:
    apps: Annotated[list[str] | None, flag("Selection", "A,B", "These apps, each on its primary layer.")] = None
    mode: Annotated[str | None, flag("Selection", "NAME", "The subject's mode. Default: its last.")] = None
    trial_timeout: Annotated[
        float | None, flag("Selection", "SECONDS", "When a trial counts as hung.", min=1, max=3600)
    ] = None
    out: Out = None
    into: Annotated[Path | None, flag("Running", "RUN", "Also add the section to this run's reports.")] = None


@with_flag_groups
def cost(
    subject: SubjectFlags,
    flags: MeasureFlags,
    build: BuildFlags,
    repeats: Annotated[int, flag("Selection", "N", "Loads at each CPU speed. Default: 5.", min=3, max=50)] = 5,
) -> None:
    """What the subject adds to a page's bytes, time and memory, by default on react-vite. Fails over a budget."""
    _measure(
        "cost", subject, flags, build, seeds=repeats, clock="real", only_one_app=not flags.apps, judges_budgets=True
    )


@with_flag_groups
def visual(
    subject: SubjectFlags,
    flags: MeasureFlags,
    build: BuildFlags,
    scenarios: Annotated[list[str] | None, flag("Selection", "A,B", "The clean pages. Default: c,d,h.")] = None,
    repeats: Annotated[int, flag("Selection", "N", "Plants of each fault in each app. Default: 1.", min=1, max=50)] = 1,
    clock: Clock = None,
) -> None:
    """Compare screenshots of clean pages, count false visual reports, and give recall on planted faults."""
    _measure("visual", subject, flags, build, seeds=repeats, clock=clock, scenarios=scenarios or ["c,d,h"])


@with_flag_groups
def flows(subject: SubjectFlags, flags: MeasureFlags, build: BuildFlags, clock: Clock = None) -> None:
    """Repeat clean flows, on which the subject must report nothing, then break one step and give recall."""
    from compatctl.studies.measure.flows.design import SCENARIOS

    timeout = flags.trial_timeout or FLOW_TIMEOUT_S
    _measure("flows", subject, flags, build, seeds=1, clock=clock, scenarios=list(SCENARIOS), trial_timeout=timeout)


def _measure(name: str, subject: SubjectFlags, flags: MeasureFlags, build: BuildFlags, **chosen: Any) -> None:
    from compatctl.studies.measure.command import measure
    from compatctl.studies.measure.selecting import MeasuredPages

    chosen.setdefault("trial_timeout", flags.trial_timeout)
    pages = MeasuredPages(apps=flags.apps, modes=[flags.mode] if flags.mode else None, **chosen)
    raise typer.Exit(measure(name, subject, pages, build, flags.out, flags.into))


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="What a subject costs, and how often its reports are wrong.", no_args_is_help=True)
    for command in (cost, visual, flows):
        group.command()(command)
    app.add_typer(group, name="measure")
