"""Joins the shards of one plan into a run."""

import shutil
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from pathlib import Path

from compatctl.errors import UsageError
from compatctl.plan.plan import Plan, changes
from compatctl.plan.target import Recorded
from compatctl.plan.trials import Group, all_groups
from compatctl.store.folder import FLOWS_FOLDER, RunFolder, read_secrets, update_secrets
from compatctl.store.journal import Journal, JournalFull


def merge_shards(paths: Sequence[Path], into: Path, say: Callable[[str], None]) -> RunFolder:
    """The result stands for the whole plan, so the groups of a missing shard show as not run."""
    given, out = [RunFolder(path) for path in paths], RunFolder(into)
    shards = [shard for shard in given if shard.plan_file.exists()] or given
    for empty in (shard for shard in given if shard not in shards):
        say(f"{empty.path} holds no run, so it counts as missing.")
    plans = [shard.read_plan() for shard in shards]
    for shard, plan in zip(shards, plans, strict=True):
        shard.require_todays_judge(plan, "merged")
        if plan.id != plans[0].id:
            raise UsageError(
                f"{shard.path} and {shards[0].path} are shards of different plans: they differ in "
                f"{', '.join(changes(plans[0], plan)) or 'their definitions'}. Run them all from one plan."
            )
    recorded = {app: reduce(or_, (plan.recorded.get(app, Recorded()) for plan in plans)) for app in plans[0].targets}
    scenarios = {name: each for plan in reversed(plans) for name, each in plan.scenarios.items()}
    whole = plans[0].model_copy(update={"shard": None, "recorded": recorded, "scenarios": scenarios})
    journals = [Journal(shard, whole) for shard in shards]
    groups = all_groups(whole)
    for group in groups:
        holders = [(shard, lines) for shard, j in zip(shards, journals, strict=True) if (lines := j.lines(group.id))]
        if clash := next((shard for shard, lines in holders if lines != holders[0][1]), None):
            raise UsageError(f"{holders[0][0].path} and {clash.path} both ran {group.id}. Give each shard once.")
    out.require_unused()
    with out.claimed():
        out.create(whole, shards[0].subject)
        try:
            _join_recordings(shards, whole, out)
            _join(journals, groups, Journal(out, whole))
        except BaseException as error:
            # Half a merge would look like a run with shards missing, and would block this --out.
            out.journal_file.unlink(missing_ok=True)
            out.discard()
            if isinstance(error, JournalFull):
                raise UsageError(f"{error}. The shards are intact, so merge again.") from None
            raise
    if len(counts := {plan.shard and plan.shard.count for plan in plans}) == 1 and (of := counts.pop()):
        missing = set(range(1, of + 1)) - {plan.shard.index for plan in plans if plan.shard}
        if missing:
            say(f"Of {of} shards, these are missing: {', '.join(f'number {index}' for index in sorted(missing))}.")
    return out


def _join(journals: Sequence[Journal], groups: Sequence[Group], merged: Journal) -> None:
    # Where one machine built an app and another could not, the failure is what the report must show.
    for build in sorted((b for journal in journals for b in journal.builds), key=lambda b: bool(b.failure)):
        merged.append(build)
    for group in groups:
        for line in next(filter(None, (journal.lines(group.id) for journal in journals)), []):
            merged.append_line(line)


def _join_recordings(shards: Sequence[RunFolder], plan: Plan, out: RunFolder) -> None:
    """Of two recordings of one flow the first is kept, as in the plan."""
    for app in plan.targets:
        files = [file for shard in reversed(shards) if (file := shard.recording_file(plan, app)).exists()]
        if recordings := [each for file in files if (each := read_secrets(file).recording)]:
            for other in recordings[1:]:
                recordings[0].add(other)
            update_secrets(out.recording_file(plan, app), recording=recordings[0])
    for flows in (shard.path / FLOWS_FOLDER for shard in shards):
        if flows.is_dir():
            shutil.copytree(flows, out.path / FLOWS_FOLDER, dirs_exist_ok=True)
