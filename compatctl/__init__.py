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

__all__ = ["CheckFlags", "RunFlags", "UsageError", "__version__", "check", "open_run", "run"]


class _SharedFlags(TypedDict, total=False):
    subject: str | PathLike[str]
    package: Sequence[str]
    runtime: str
    model: str | PathLike[str]
    matrix: str | PathLike[str]
    known: str | PathLike[str]
    against: str | PathLike[str]
    fail_on: Literal["app", "api", "edge"]
    modes: Sequence[str]
    clock: Literal["virtual", "real"]
    browser: Literal["chromium", "firefox", "webkit"]
    trial_timeout: float
    builder: Literal["auto", "local", "container"]
    image: str
    verbose: bool
    workers: int
    out: str | PathLike[str]
    fail_fast: bool
    time_limit: float
    crawl_time: float
    retry_inconclusive: bool
    resume: bool
    shard: str
    cluster: str
    fresh_controls: bool
    axis: Sequence[str]
    seeds: int
    beside: Sequence[str | PathLike[str]]


class RunFlags(_SharedFlags, total=False):
    """The flags of `compatctl run`, with lists where a flag has commas or is repeated."""

    preset: str
    apps: Sequence[str]
    layers: Sequence[str]
    scenarios: Sequence[str]
    seed_start: int
    boot_only: bool
    model_host: Literal["page", "shared"]
    plan: str | PathLike[str]


class CheckFlags(_SharedFlags, total=False):
    """The flags of `compatctl check`, with lists where a flag has commas or is repeated."""

    base: str | PathLike[str]
    start: str
    reset: str
    origin: Sequence[str]
    har: str | PathLike[str]
    flow: Sequence[str | PathLike[str]]
    playwright: str | PathLike[str]
    mask: Sequence[str]
    allow_writes: bool
    page_origin: str
    block: Sequence[str]
    login: str | PathLike[str]
    grep: str
    crawl: bool
    keep: str | PathLike[str]
    seed: int


def run(**flags: Unpack[RunFlags]) -> "Summary":
    """Does what `compatctl run` does, and returns the summary, whose keys are attributes such as `verdict`.

    It blocks until the run ends. After Ctrl-C it writes the reports so far and raises KeyboardInterrupt again.
    """
    # Imported late, since every worker and every command imports this package.
    from compatctl.assembly import open_session
    from compatctl.engine.running import run_matrix

    with open_session(flags) as session:
        return _unless_interrupted(*run_matrix(session))


def check(target: str | PathLike[str], **flags: Unpack[CheckFlags]) -> "Summary":
    """Does what `compatctl check` does, and returns the summary as `run` does."""
    from compatctl.appcheck import command
    from compatctl.appcheck.options import split_flags
    from compatctl.assembly import open_session

    own, shared = split_flags({**flags, "target": target})
    with open_session(shared) as session:
        return _unless_interrupted(*command.check(session, own))


def _unless_interrupted(summary: "Summary", cut_short: BaseException | None) -> "Summary":
    if cut_short and not isinstance(cut_short, Exception):
        raise cut_short
    return summary


def open_run(folder: str | PathLike[str]) -> "Summary":
    """The summary of a stored run, judged from its records. It also takes a summary.json, and writes nothing."""
    from compatctl.assembly import REPORTS

    return REPORTS.load(Path(folder))
