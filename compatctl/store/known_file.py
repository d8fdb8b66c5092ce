"""Adds a run's confirmed differences to a known-differences file."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from compatctl.definitions.known import read_known
from compatctl.definitions.subject import KnownDifference
from compatctl.definitions.yaml_file import read_text
from compatctl.errors import UsageError
from compatctl.judge.known_entries import new_entries, with_entries
from compatctl.judge.results import PairResult, group_result
from compatctl.plan.trials import all_groups
from compatctl.records.summary import Cause
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal
from compatctl.values import storable


def accept(
    run: Path, file: Path, reason: str | None, only: Collection[Cause] | None = None
) -> tuple[list[KnownDifference], list[PairResult]]:
    """Returns the new entries, and the pairs that no entry can make pass. `only` are the causes to accept."""
    if reason is not None and not reason.strip():
        raise UsageError("--reason is blank. Say why the differences are accepted.")
    plan, journal = RunFolder(run).read_plan(), Journal(RunFolder(run))
    RunFolder(run).require_todays_judge(plan, "made into known entries")
    existing, text = (read_known(file), read_text(file)) if file.exists() else ((), "")
    pairs = [pair for group in all_groups(plan) for pair in group_result(group, journal.judge(group)).pairs]
    entries = new_entries(plan, pairs, existing, reason and storable(reason))
    if only is not None:
        entries = [entry for entry in (_within(each, only) for each in entries) if entry.fingerprints]
    if entries or not file.exists():
        _replace_known(file, with_entries(text, entries) if entries else "known: []\n", len(existing) + len(entries))
    return entries, [pair for pair in pairs if pair.resolution.verdict == "inconclusive" or pair.introduced_bug]


def _within(entry: KnownDifference, causes: Collection[Cause]) -> KnownDifference:
    """Two faults may show under one name."""
    own = {value for cause in causes for value in cause.fingerprints.get(entry.difference, ())}
    return entry.model_copy(update={"fingerprints": tuple(each for each in entry.fingerprints if each in own)})


def _replace_known(file: Path, text: str, entries: int) -> None:
    """Only with a text that reads back whole."""
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.draft")
    try:
        draft.write_bytes(text.encode())
        with suppress(UsageError):
            if len(read_known(draft)) == entries:
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
                return
    finally:
        draft.unlink(missing_ok=True)
    raise UsageError(f"{file} is unchanged: its layout or its size leaves no room for the entries. Name a new file.")
