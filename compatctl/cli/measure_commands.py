"""measure cost, measure visual and measure flows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from compatctl.cli.check_command import AppFlags, OptionalTarget
from compatctl.cli.options import BuildFlags, Flags, OutFlag, SubjectFlags, WorkersFlag, flag, session_for, with_flags
from compatctl.cli.verdicts import announce_measurement
from compatctl.errors import Stopped

Clock = Annotated[str | None, flag("Selection", "virtual|real", "Default: the subject's, else virtual.")]
FLOW_TIMEOUT_S = 300

app = typer.Typer(help="What a subject costs, and how often its reports are wrong.", no_args_is_help=True)


@dataclass(frozen=True)
class MeasureFlags:
    apps: Annotated[list[str] | None, flag("Selection", "A,B", "These apps, each on its primary layer.")] = None
    mode: Annotated[str | None, flag("Selection", "NAME", "The subject's mode. Default: its last.")] = None
    trial_timeout: Annotated[
        float | None, flag("Selection", "SECONDS", "When a trial counts as hung.", min=1, max=3600)
    ] = None
    into: Annotated[Path | None, flag("Running", "RUN", "Also add the section to this run's reports.")] = None


MEASURING = (SubjectFlags, MeasureFlags, BuildFlags, OutFlag)


@app.command()
@with_flags(*MEASURING, AppFlags)
def cost(
    flags: Flags,
    target: OptionalTarget = None,
    flow: Annotated[list[str] | None, flag("App", "FILE", "Also measure over this flow's steps.")] = None,
    repeats: Annotated[int, flag("Selection", "N", "Loads at each CPU speed. Default: 5.", min=3, max=50)] = 5,
) -> None:
    """What the subject adds to an app's bytes, time and memory, by default on react-vite. Fails over a budget."""
    from compatctl.appcheck.options import take_app_flags

    flags["flow"] = flow
    own = take_app_flags(flags, target)
    _measure("cost", **flags, own=own and own | {"crawl": False}, seeds=repeats, clock="real")


@app.command()
@with_flags(*MEASURING, WorkersFlag)
def visual(
    flags: Flags,
    scenarios: Annotated[list[str] | None, flag("Selection", "A,B", "The clean pages. Default: c,d,h.")] = None,
    repeats: Annotated[int, flag("Selection", "N", "Plants of each fault in each app. Default: 1.", min=1, max=50)] = 1,
    clock: Clock = None,
) -> None:
    """Compare screenshots of clean pages, count false visual reports, and give recall on planted faults."""
    _measure("visual", **flags, seeds=repeats, clock=clock, scenarios=scenarios or "c,d,h")


@app.command()
@with_flags(*MEASURING, WorkersFlag)
def flows(flags: Flags, clock: Clock = None) -> None:
    """Repeat clean flows, on which the subject must report nothing, then break one step and give recall."""
    from compatctl.genclass.flows.design import SCENARIOS

    flags["trial_timeout"] = flags["trial_timeout"] or FLOW_TIMEOUT_S
    _measure("flows", **flags, seeds=1, clock=clock, scenarios=SCENARIOS)


def _measure(name: str, mode: str | None, into: Path | None, own: Flags | None = None, **flags: Any) -> None:
    from compatctl.appcheck.command import chooser
    from compatctl.assembly import find_measurement
    from compatctl.measure.command import measure

    with session_for(flags, modes=mode) as session:
        checking = chooser(session, own) if own else None
        folder, measured, cut_short = measure(session, find_measurement(name, "measure"), into, checking)
    code = announce_measurement(folder, measured, folder.path)
    raise typer.Exit(cut_short.exit_code if isinstance(cut_short, Stopped) else code)
