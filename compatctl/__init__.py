"""Does adding this in-browser library break an app?

These functions print nothing and install no signal handler. Bad input raises `UsageError`.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from compatctl.errors import UsageError
from compatctl.version import __version__

if TYPE_CHECKING:
    from compatctl.records.summary import Summary

__all__ = ["RunFlags", "UsageError", "__version__", "open_run", "run"]


class RunFlags(TypedDict, total=False):
    """The flags of `compatctl run`, with lists where a flag has commas or is repeated."""

    subject: str | PathLike[str]
    package: Sequence[str]
    runtime: str
    model: str | PathLike[str]
    matrix: str | PathLike[str]
    known: str | PathLike[str]
    beside: Sequence[str | PathLike[str]]
    against: str | PathLike[str]
    fail_on: Literal["app", "api", "edge"]
    preset: str
    apps: Sequence[str]
    layers: Sequence[str]
    scenarios: Sequence[str]
    modes: Sequence[str]
    seeds: int
    seed_start: int
    axis: Sequence[str]
    boot_only: bool
    clock: Literal["virtual", "real"]
    browser: Literal["chromium", "firefox", "webkit"]
    trial_timeout: float
    builder: Literal["auto", "local", "container"]
    image: str
    verbose: bool
    workers: int
    cluster: str
    out: str | PathLike[str]
    plan: str | PathLike[str]
    shard: str
    resume: bool
    retry_inconclusive: bool
    fail_fast: bool


def run(**flags: Unpack[RunFlags]) -> "Summary":
    """Does what `compatctl run` does, and returns the summary, whose keys are attributes such as `verdict`.

    It blocks until the run ends. After Ctrl-C it writes the reports so far and raises KeyboardInterrupt again.
    """
    # Imported late, since every worker and every command imports this package.
    from compatctl.assembly import open_session
    from compatctl.engine.running import run_matrix

    with open_session(flags) as session:
        summary, cut_short = run_matrix(session)
    if cut_short and not isinstance(cut_short, Exception):
        raise cut_short
    return summary


def open_run(folder: str | PathLike[str]) -> "Summary":
    """The summary of a stored run, judged from its records. It also takes a summary.json, and writes nothing."""
    from compatctl.assembly import REPORTS

    return REPORTS.load(Path(folder))
