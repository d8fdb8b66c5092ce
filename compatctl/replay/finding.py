"""Finds a trial in a run, and what the run was made with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from compatctl.definitions.catalog import builtin_root
from compatctl.definitions.sources import YAML_SUFFIXES
from compatctl.engine.session import Session
from compatctl.errors import UsageError, require_known
from compatctl.judge.attempts import Resolution
from compatctl.judge.differences import distinct
from compatctl.plan.plan import Plan
from compatctl.plan.spec import Comparison
from compatctl.plan.trials import Pair, all_groups
from compatctl.records.plan import Sources
from compatctl.records.summary import Difference, SeedResult, Summary
from compatctl.records.trial import GroupRecord, TrialRecord
from compatctl.report.commands import command_line, continuing
from compatctl.store.folder import RunFolder
from compatctl.store.journal import Journal
from compatctl.values import worst


def find_trial(
    folder: RunFolder, plan: Plan, trial: str, summary: Callable[[], Summary]
) -> tuple[list[Comparison], Resolution]:
    """What must be compared to repeat it, its own comparisons last, and how it was judged."""
    pairs = {pair.subject.id: (group, pair) for group in all_groups(plan) for pair in group.pairs if pair.controls}
    for name, (_, pair) in pairs.items():
        if trial in (control.id for control in pair.controls):
            raise UsageError(f"{trial} is a control, and is replayed beside a trial of the subject. Name {name}.")
    planned = trial if trial in pairs else trial.replace("+clock=real/", "/")
    require_known(planned, pairs, "trial", str(folder.path))
    journal = Journal(folder, plan)
    judge = journal.judge(group := pairs[planned][0])
    # The other boot checks rest on the plain boot, which comes first.
    plain = judge.comparisons[0]
    own = [
        each for each in judge.comparisons if each.candidate.name.id == planned or (each is plain and each.boot_check)
    ]
    comparisons = [judge.as_run(each) for each in own]
    if plan.is_of_earlier_judge:
        recorded = _as_stored(summary(), pairs[planned][1], journal.records(group.id))
    else:
        recorded = verdict_of(comparisons, map(judge.resolution, own))
    if recorded.subject is None:
        finish = continuing(plan.checked.command if plan.checked else None, plan.fail_on, folder.path)
        raise UsageError(f"{folder.path} has no record of {trial}. Finish it: {command_line(finish)}")
    return comparisons, recorded


def _as_stored(summary: Summary, pair: Pair, records: Iterable[GroupRecord]) -> Resolution:
    """An earlier release's verdict, with the names of its differences."""
    trial = pair.subject
    seeds = (each.seeds.get(trial.seed) for each in summary.cells if each.id == trial.cell)
    checks = (each for each in summary.boot if (each.app, each.check) == (trial.row.app, trial.boot))
    result = next(chain(checks, seeds), None) or SeedResult(verdict="inconclusive")
    named = (name.partition(":") for name in result.differences if result.verdict != "pass")
    differences = tuple(Difference(facet=facet, locator=locator) for facet, _, locator in named)
    first = {each.id: each for each in reversed([*records]) if isinstance(each, TrialRecord) and each.attempt > 0}
    control, subject = first.get(pair.controls[0].id), first.get(trial.id)
    return Resolution(result.verdict, differences=differences, control=control, subject=subject)


def verdict_of(comparisons: Sequence[Comparison], resolutions: Iterable[Resolution]) -> Resolution:
    """Of the last one's trial, which has two where it also answers for the `ssr` check."""
    trial = comparisons[-1].candidate.name
    own = [found for each, found in zip(comparisons, resolutions, strict=True) if each.candidate.name == trial]
    shown = next(found for found in own if found.verdict == worst(each.verdict for each in own))
    differences, known = (distinct(chain(*(getattr(each, name) for each in own))) for name in ("differences", "known"))
    return replace(shown, differences=differences, known=known)


def reopen(session: Session, folder: RunFolder, plan: Plan) -> Plan:
    """The plan's paths start where the run was started: often here, or above its folder. Its hashes tell which."""
    stored, given = plan.sources, session.options.sources
    starts = [Path.cwd(), *folder.path.resolve().parents]
    if stored.model and not given.model:
        model = next((start / stored.model for start in starts if (start / stored.model).is_dir()), None)
        if model is None:
            raise UsageError(f"The run's model, {stored.model}, is not found from here. Give its folder with --model.")
        given = Sources(model=model).over(given)
    if given.matrix:
        return session.reopen(folder, given)
    names = [stored.matrix] if stored.matrix else [Path(f"matrix{suffix}") for suffix in YAML_SUFFIXES]
    matrices = [start / name for start in starts for name in names if (start / name).exists()]
    errors = []
    for matrix in (*matrices, builtin_root() / "matrix.yaml"):
        try:
            return session.reopen(folder, Sources(matrix=matrix).over(given))
        except UsageError as error:
            errors.append(error)
    if matrices or not stored.matrix:
        raise errors[0]
    raise UsageError(f"{errors[0]}\nThe run's own, {stored.matrix}, is not found from here. Name it with --matrix.")
