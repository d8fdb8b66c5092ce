"""From flags to a plan, for every command that needs one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from compatctl.builders.builder import Builder
from compatctl.cli.options import BuildFlags, SelectionFlags, SubjectFlags
from compatctl.cli.output import counted, duration, say
from compatctl.errors import UsageError
from compatctl.matrix.base import BrowserName
from compatctl.records.plan import Plan, Selection
from compatctl.run.planning import Prepared, load_definitions, make_plan
from compatctl.run.scratch import scratch_folder
from compatctl.trial.browsers import browser_version, find_browser


@contextmanager
def planned(
    subject: SubjectFlags,
    selection: SelectionFlags,
    build: BuildFlags,
    *,
    earlier: Plan | None = None,
    needs_browser: bool = True,
) -> Iterator[tuple[Prepared, Builder]]:
    """`earlier` supplies the flags that were left out. The packed subject lasts until the block ends."""
    sources = subject.sources().over(earlier.subject_flags) if earlier else subject.sources()
    definitions = load_definitions(sources)
    chosen = earlier.selection if earlier and not selection.are_given else selection.select(definitions)
    browsers = browser_versions(chosen) if needs_browser else {}
    builder = build.open(say)
    with scratch_folder() as scratch:
        try:
            prepared = make_plan(definitions, chosen, scratch / "subject", builder)
            yield replace(prepared, plan=prepared.plan.model_copy(update={"browsers": browsers})), builder
        finally:
            builder.stop()


def browser_versions(selection: Selection) -> dict[str, str]:
    """The run's own browser must be there. One that only an axis names is not measured if it is missing."""
    versions: dict[str, str] = {selection.browser: browser_version(find_browser(selection.browser))}
    of_axes: set[BrowserName] = {o.browser for values in selection.axes.values() for o in values.values() if o.browser}
    for name in sorted(of_axes - {selection.browser}):
        try:
            versions[name] = browser_version(find_browser(name))
        except UsageError as error:
            say(f"The cells in {name} will not be measured. {error}")
    return versions


def describe_work(plan: Plan, trials: int, other_trials: int, worker_seconds: float, workers: int) -> str:
    info, selection = plan.subject_info, plan.selection
    name = " ".join(filter(None, [info.name, info.version, "(a stand-in, not GenClass)" if info.stand_in else ""]))
    shard = f"shard {plan.shard.index}/{plan.shard.count}, " if plan.shard else ""
    return (
        f"{name}: {shard}{counted(trials, 'trial')}, plus {other_trials} for boot and clock checks, in "
        f"{selection.browser} on the {selection.clock} clock. About {duration(worker_seconds / workers + 3)} with "
        f"{counted(workers, 'worker')}, once the apps are built."
    )
