"""Flags that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from compatctl.cli.output import TerminalProgress

if TYPE_CHECKING:
    from compatctl.engine.session import Session

Flags = dict[str, Any]


def flag(panel: str, metavar: str | None, text: str, *names: str, **settings: Any) -> Any:
    # Without a metavar, a plain flag would be shown with "<bool>".
    return Option(*names, metavar=metavar or " ", help=text, rich_help_panel=panel, show_default=False, **settings)


def with_flags(*groups: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the flags of each dataclass, gathered in its first parameter."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shared = [each for group in groups for each in inspect.signature(group).parameters.values()]
        own = list(inspect.signature(command).parameters.values())[1:]

        @wraps(command)
        def gathered(**given: Any) -> None:
            command({each.name: given.pop(each.name) for each in shared}, **given)

        flat = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in (*shared, *own)]
        gathered.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
        gathered.__annotations__ = {each.name: each.annotation for each in flat}
        return gathered

    return decorate


def session_for(flags: Flags, **more: object) -> "Session":
    from compatctl.assembly import open_session

    return open_session(flags | more, TerminalProgress())


@dataclass(frozen=True)
class SubjectFlags:
    subject: Annotated[
        str | None, flag("Subject", "NAME|FILE", "The library under test. For run: standin by default.")
    ] = None
    package: Annotated[
        list[str] | None, flag("Subject", "NAME=SPEC", "Replace a package by a version, tag, tarball or folder.")
    ] = None
    runtime: Annotated[
        str | None, flag("Subject", "SPEC", "Test this GenClass: a version, tag, tarball or folder.")
    ] = None
    model: Annotated[Path | None, flag("Subject", "DIR", "The model's folder. Also COMPAT_MODEL_DIR.")] = None
    matrix: Annotated[Path | None, flag("Subject", "FILE", "Your matrix.yaml. Default: the one in this folder.")] = None
    known: Annotated[Path | None, flag("Subject", "FILE", "Differences that are shown but do not fail.")] = None


@dataclass(frozen=True)
class SelectionFlags:
    preset: Annotated[
        str | None, flag("Selection", "NAME", "smoke, pr, installs, real-apps, reference, full (default), yours.")
    ] = None
    apps: Annotated[list[str] | None, flag("Selection", "A,B", "Only these apps.")] = None
    layers: Annotated[list[str] | None, flag("Selection", "A,B", "Only these layers.")] = None
    scenarios: Annotated[list[str] | None, flag("Selection", "A,B", "Only these scenarios.")] = None
    seeds: Annotated[int | None, flag("Selection", "N", "How many seeds.", min=1, max=10_000)] = None
    seed_start: Annotated[int | None, flag("Selection", "N", "The first seed. Default: 1.", min=0, max=2**52)] = None
    axis: Annotated[list[str] | None, flag("Selection", "NAME[=A,B]", "Also run under an axis's values.")] = None
    boot_only: Annotated[bool, flag("Selection", None, "Only the boot checks.", "--boot-only")] = False


@dataclass(frozen=True)
class BrowserFlags:
    modes: Annotated[list[str] | None, flag("Selection", "A,B", "Only these modes. The controls always run.")] = None
    clock: Annotated[str | None, flag("Selection", "virtual|real", "Default: the subject's, else virtual.")] = None
    browser: Annotated[str | None, flag("Selection", "NAME", "chromium (the default), firefox or webkit.")] = None
    trial_timeout: Annotated[
        float | None, flag("Selection", "SECONDS", "When a trial counts as hung. Default: 60.", min=1, max=3600)
    ] = None


@dataclass(frozen=True)
class BuildFlags:
    builder: Annotated[
        str,
        flag("Builds", "auto|local|container", "Default: auto, containers if possible.", envvar="COMPATCTL_BUILDER"),
    ] = "auto"
    image: Annotated[str | None, flag("Builds", "NAME", "The image to build in.", envvar="COMPATCTL_IMAGE")] = None
    verbose: Annotated[bool, flag("Builds", None, "Stream the builds' logs.", "--verbose", "-v")] = False


@dataclass(frozen=True)
class WorkersFlag:
    workers: Annotated[
        int | None, flag("Running", "N", "Processes. Default: by cores and memory.", min=1, max=1024)
    ] = None


@dataclass(frozen=True)
class OutFlag:
    out: Annotated[Path | None, flag("Running", "DIR", "The folder to write. Default: a new one under results/.")] = (
        None
    )


@dataclass(frozen=True)
class FailOnFlag:
    fail_on: Annotated[
        str | None, flag("Subject", "app|api|edge", "The least impact that fails. Default: edge, any difference.")
    ] = None


@dataclass(frozen=True)
class VerdictFlags(FailOnFlag):
    against: Annotated[
        str | None, flag("Subject", "SPEC|SUBJECT", "Fail only on what is new since this version or subject.")
    ] = None
    fail_fast: Annotated[bool, flag("Running", None, "Stop at the first confirmed failure.", "--fail-fast")] = False


@dataclass(frozen=True)
class BesideFlag:
    beside: Annotated[
        list[str] | None, flag("Subject", "NAME|FILE", "Also run with this library on both sides, first and last.")
    ] = None


@dataclass(frozen=True)
class RunningFlags:
    time_limit: Annotated[
        float | None,
        flag(
            "Running", "SECONDS", "What is undecided then is inconclusive. Default: 1800 for a crawl, else none.", min=1
        ),
    ] = None
    crawl_time: Annotated[
        float | None,
        flag("Running", "SECONDS", "The longest that an app is explored, for each seed. Default: 180.", min=1),
    ] = None
    shard: Annotated[str | None, flag("Running", "I/N", "Run only this slice of the plan.")] = None
    cluster: Annotated[str | None, flag("Running", "ADDRESS", "Run the trials on a Dask cluster.")] = None
    resume: Annotated[bool, flag("Running", None, "Continue the run in --out.", "--resume")] = False
    fresh_controls: Annotated[bool, flag("Running", None, "Reuse no stored control.", "--fresh-controls")] = False
    retry_inconclusive: Annotated[
        bool, flag("Running", None, "Give its inconclusive pairs new attempts.", "--retry-inconclusive")
    ] = False


PLANNING = (SubjectFlags, SelectionFlags, BrowserFlags, BuildFlags)
