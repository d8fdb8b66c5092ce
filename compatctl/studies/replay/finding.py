"""Finds a trial in a run, and what the run was made with."""

from dataclasses import dataclass, replace
from pathlib import Path

from compatctl.builders.builder import Builder
from compatctl.errors import UsageError, require_known
from compatctl.judge.group import GroupJudge
from compatctl.matrix.catalog import YAML_SUFFIXES, builtin_root
from compatctl.matrix.trials import Group, Pair, all_groups
from compatctl.records.plan import Plan
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord
from compatctl.run.folder import RunFolder
from compatctl.run.journal import Journal
from compatctl.run.planning import Prepared, Sources
from compatctl.run.stored_plan import open_plan


@dataclass(frozen=True)
class Judged:
    """A pair as some attempts at it showed it."""

    group: Group
    pair: Pair
    records: dict[str, TrialRecord]
    """Of the attempt that shows it best, by trial id."""
    differences: tuple[Difference, ...]
    known: tuple[Difference, ...]
    has_failed: bool
    doubt: str

    @staticmethod
    def by(judge: GroupJudge, pair: Pair) -> "Judged":
        """A pair has two verdicts where it also answers for the `ssr` check."""
        found = [judge.resolution(question) for question in judge.questions if question.pair == pair]
        attempt = max(found, key=lambda resolution: bool(resolution.differences)).attempt
        return Judged(
            judge.group,
            pair,
            {trial: record for (trial, number), record in judge.records.items() if number == attempt},
            tuple(dict.fromkeys(each for resolution in found for each in resolution.differences)),
            tuple(dict.fromkeys(each for resolution in found for each in resolution.known)),
            any(resolution.verdict == "fail" for resolution in found),
            next((resolution.reason for resolution in found if resolution.verdict == "inconclusive"), ""),
        )

    @property
    def names(self) -> set[str]:
        return {found.name for found in self.differences}

    @property
    def control(self) -> TrialRecord:
        return self.records[self.pair.controls[0].id]

    @property
    def subject(self) -> TrialRecord:
        return self.records[self.pair.subject.id]


def find_trial(folder: RunFolder, plan: Plan, trial: str) -> Judged:
    pairs = {pair.subject.id: (g, pair) for g in all_groups(plan) if g.kind != "sample" for pair in g.pairs}
    for name, (_, pair) in pairs.items():
        if trial in (control.id for control in pair.controls):
            raise UsageError(f"{trial} is a control, and is replayed beside a trial of the subject. Name {name}.")
    require_known(trial, pairs, "trial", str(folder.path))
    (group, pair), journal = pairs[trial], Journal(folder.journal_file)
    recorded = Judged.by(GroupJudge(plan, group, journal.records(group.id), journal.server_import), pair)
    if trial not in recorded.records:
        raise UsageError(
            f"{folder.path} has no record of {trial}. Finish it: compatctl run --resume --out {folder.path}"
        )
    return recorded


def reopen(folder: RunFolder, plan: Plan, given: Sources, builder: Builder) -> Prepared:
    """The plan's paths start where the run was started: often here, or above its folder. Its hashes tell which."""
    stored = Sources().over(plan.subject_flags)
    starts = [Path.cwd(), *folder.path.resolve().parents]
    if stored.model and not given.model:
        model = next((start / stored.model for start in starts if (start / stored.model).is_dir()), None)
        if model is None:
            raise UsageError(f"The run's model, {stored.model}, is not found from here. Give its folder with --model.")
        given = replace(given, model=model)
    if given.matrix:
        return open_plan(folder, given, builder)
    names = [stored.matrix] if stored.matrix else [Path(f"matrix{suffix}") for suffix in YAML_SUFFIXES]
    matrices = [start / name for start in starts for name in names if (start / name).exists()]
    errors = []
    for matrix in (*matrices, builtin_root() / "matrix.yaml"):
        try:
            return open_plan(folder, replace(given, matrix=matrix), builder)
        except UsageError as error:
            errors.append(error)
    if matrices or not stored.matrix:
        raise errors[0]
    raise UsageError(f"{errors[0]}\nThe run's own, {stored.matrix}, is not found from here. Name it with --matrix.")
