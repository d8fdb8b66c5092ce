"""What changed from one judged run to another, seed by seed."""

from collections.abc import Iterator
from typing import Literal

from compatctl.errors import Exit
from compatctl.records.base import Stored
from compatctl.records.provenance import SubjectInfo
from compatctl.records.summary import BootResult, Cause, Cell, SeedResult, Summary
from compatctl.values import Verdict

UNNAMED = "unnamed failure"

Kind = Literal["regressed", "new-difference", "new-seed", "inconclusive", "fixed", "now-known", "added", "removed"]
"""`new-difference` is inside something that already failed; `new-seed` is on a seed that the old run lacks."""


class Change(Stored):
    id: str
    """A cell, or `app/boot:check`."""
    kind: Kind
    old: Verdict | None
    new: Verdict | None
    seeds: tuple[int, ...] = ()
    differences: tuple[str, ...] = ()
    """The new ones; for `fixed` and `now-known`, those that no longer fail."""

    @property
    def is_new_failure(self) -> bool:
        return self.kind in ("regressed", "new-difference", "new-seed") or (self.kind, self.new) == ("added", "fail")

    @property
    def is_new_doubt(self) -> bool:
        return self.kind == "inconclusive" or (self.kind, self.new) == ("added", "inconclusive")


class CountChange(Stored):
    cell: str
    what: Literal["findings", "actions"]
    old: int
    new: int


class VersionChange(Stored):
    what: str
    old: str | None
    new: str | None


class UnsharedSeeds(Stored):
    """Seeds that only one run has, and in how many cells."""

    only_old: tuple[int, ...]
    only_new: tuple[int, ...]
    cells: int


class RunDiff(Stored):
    old: SubjectInfo
    new: SubjectInfo
    compared_pairs: int
    """Seeds of cells on which both runs reached a pass or a fail."""
    compared_boot_checks: int
    boot_only: bool
    unfinished: bool
    """Whether the new run lacks planned trials, or is a shard that leaves out some of the old one."""
    changes: tuple[Change, ...]
    counts: tuple[CountChange, ...]
    versions: tuple[VersionChange, ...]
    unshared: tuple[UnsharedSeeds, ...]
    new_causes: tuple[Cause, ...] = ()
    """Those with a new difference."""
    mended_causes: tuple[Cause, ...] = ()
    newly_touched: tuple[str, ...] = ()
    no_longer_touched: tuple[str, ...] = ()
    """How the footprint changed, if both runs looked for it."""

    @property
    def nothing_compared(self) -> bool:
        return not (self.compared_boot_checks if self.boot_only else self.compared_pairs)

    @property
    def exit_code(self) -> Exit:
        if any(change.is_new_failure for change in self.changes):
            return Exit.FAILED
        if self.nothing_compared or self.unfinished or any(change.is_new_doubt for change in self.changes):
            return Exit.INCONCLUSIVE
        return Exit.PASSED


def diff_runs(old: Summary, new: Summary) -> RunDiff:
    old_cells, new_cells = ({cell.id: cell for cell in run.cells} for run in (old, new))
    old_boot, new_boot = ({f"{each.app}/boot:{each.check}": each for each in run.boot} for run in (old, new))
    shared = [(old_cells[name], cell) for name, cell in new_cells.items() if name in old_cells]
    changes = [change for before, after in shared for change in _cell_changes(before, after)]
    changes += [_added(cell) for name, cell in new_cells.items() if name not in old_cells]
    changes += [_removed(name, cell.verdict) for name, cell in old_cells.items() if name not in new_cells]
    changes += [change for name, each in new_boot.items() for change in _boot_changes(name, old_boot.get(name), each)]
    changes += [_removed(name, each.verdict) for name, each in old_boot.items() if name not in new_boot]
    fresh = {name for change in changes if change.is_new_failure for name in change.differences}
    return RunDiff(
        old=old.subject,
        new=new.subject,
        compared_pairs=sum(len(_comparable_seeds(before, after)) for before, after in shared),
        compared_boot_checks=sum(
            "inconclusive" not in (each.verdict, old_boot[name].verdict)
            for name, each in new_boot.items()
            if name in old_boot
        ),
        boot_only=not old.cells and not new.cells,
        unfinished=new.trials.completed < new.trials.planned or new.shard not in (None, old.shard),
        changes=tuple(sorted(changes, key=lambda change: (change.id, change.kind))),
        counts=tuple(change for before, after in shared for change in _count_changes(before, after)),
        versions=_version_changes(old, new),
        unshared=_unshared_seeds(shared),
        new_causes=tuple(cause for cause in new.causes if fresh & set(cause.differences)),
        mended_causes=_mended(old, new),
        newly_touched=_touched_only_by(new, old),
        no_longer_touched=_touched_only_by(old, new),
    )


def _mended(old: Summary, new: Summary) -> tuple[Cause, ...]:
    """Only where the new run judged one of its cells, and nothing has any of its differences."""
    still = {name for cell in new.cells for name in cell.differences}
    still |= {name for check in new.boot for name in check.differences}
    judged = {cell.id for cell in new.cells if cell.verdict != "inconclusive"}
    return tuple(each for each in old.causes if judged & set(each.cells) and not still & set(each.differences))


def _touched_only_by(run: Summary, other: Summary) -> tuple[str, ...]:
    if not run.footprint or not other.footprint:
        return ()
    own, others = (
        {*(patch.name for patch in each.members), *each.listeners, *each.observers}
        for each in (run.footprint, other.footprint)
    )
    return tuple(sorted(own - others))


def _failures(result: SeedResult | BootResult, known: tuple[str, ...] = ()) -> set[str]:
    """What failed it. A pass may list allowed differences, and an inconclusive pair unconfirmed ones."""
    if result.verdict != "fail":
        return set()
    return set(result.differences).difference(known) or {UNNAMED}


def _already_failing(result: SeedResult | BootResult) -> set[str]:
    return {*result.differences, UNNAMED} if result.verdict == "fail" else set()


def _with_other_values(old: SeedResult | BootResult, new: SeedResult | BootResult) -> set[str]:
    """The names that fail in both, and now show a change that the old run did not."""
    if old.fingerprints is None or new.fingerprints is None or new.verdict != "fail":
        return set()
    return {
        name
        for name, own in new.fingerprints.items()
        if name in old.fingerprints and set(own) - set(old.fingerprints[name])
    }


def _comparable_seeds(old: Cell, new: Cell) -> list[int]:
    shared = old.seeds.keys() & new.seeds.keys()
    return sorted(seed for seed in shared if "inconclusive" not in (old.seeds[seed].verdict, new.seeds[seed].verdict))


def _cell_changes(old: Cell, new: Cell) -> Iterator[Change]:
    def change(kind: Kind, by_seed: dict[int, set[str]]) -> Change:
        names = tuple(sorted(set().union(*by_seed.values())))
        seeds = tuple(sorted(by_seed))
        return Change(id=new.id, kind=kind, old=old.verdict, new=new.verdict, seeds=seeds, differences=names)

    ever_failing = set().union(*map(_already_failing, old.seeds.values()))
    on_shared: dict[int, set[str]] = {}
    on_unshared: dict[int, set[str]] = {}
    doubted: dict[int, set[str]] = {}
    for seed, result in new.seeds.items():
        before = old.seeds.get(seed)
        fresh = _failures(result, new.known) - (_already_failing(before) if before else ever_failing)
        if fresh := fresh | (_with_other_values(before, result) - set(new.known) if before else set()):
            (on_shared if before else on_unshared)[seed] = fresh
        if result.verdict == "inconclusive" and (before or old).verdict != "inconclusive":
            doubted[seed] = set()

    if on_shared or (new.verdict == "fail" and old.verdict != "fail" and not on_unshared):
        yield change("new-difference" if old.verdict == "fail" else "regressed", on_shared)
    if on_unshared:
        yield change("new-seed", on_unshared)
    if doubted or (new.verdict == "inconclusive" and old.verdict != "inconclusive"):
        yield change("inconclusive", doubted)
    gone = {seed: names for seed in _comparable_seeds(old, new) if (names := _failures(old.seeds[seed], old.known))}
    if gone and new.verdict == "pass":
        yield change("now-known" if any(names.intersection(new.known) for names in gone.values()) else "fixed", gone)


def _added(cell: Cell) -> Change:
    failing = {seed: names for seed, result in cell.seeds.items() if (names := _failures(result, cell.known))}
    seeds, differences = tuple(sorted(failing)), tuple(sorted(set().union(*failing.values())))
    return Change(id=cell.id, kind="added", old=None, new=cell.verdict, seeds=seeds, differences=differences)


def _removed(name: str, verdict: Verdict) -> Change:
    return Change(id=name, kind="removed", old=verdict, new=None)


def _boot_changes(name: str, old: BootResult | None, new: BootResult) -> Iterator[Change]:
    def change(kind: Kind, names: set[str]) -> Change:
        before = old.verdict if old else None
        return Change(id=name, kind=kind, old=before, new=new.verdict, differences=tuple(sorted(names)))

    if old is None:
        yield change("added", _failures(new))
    elif fresh := (_failures(new) - _already_failing(old)) | _with_other_values(old, new):
        yield change("new-difference" if old.verdict == "fail" else "regressed", fresh)
    elif new.verdict == "inconclusive" and old.verdict != "inconclusive":
        yield change("inconclusive", set())
    elif new.verdict == "pass" and old.verdict == "fail":
        yield change("fixed", _failures(old))


def _count_changes(old: Cell, new: Cell) -> Iterator[CountChange]:
    seeds = _comparable_seeds(old, new)
    for what in ("findings", "actions"):
        counts = [(getattr(old.seeds[seed], what), getattr(new.seeds[seed], what)) for seed in seeds]
        measured = [pair for pair in counts if None not in pair]
        before, after = sum(pair[0] for pair in measured), sum(pair[1] for pair in measured)
        if before != after:
            yield CountChange(cell=new.id, what=what, old=before, new=after)


def _unshared_seeds(shared: list[tuple[Cell, Cell]]) -> tuple[UnsharedSeeds, ...]:
    cells: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
    for old, new in shared:
        if old.seeds.keys() != new.seeds.keys():
            key = (tuple(sorted(old.seeds.keys() - new.seeds)), tuple(sorted(new.seeds.keys() - old.seeds)))
            cells[key] = cells.get(key, 0) + 1
    return tuple(UnsharedSeeds(only_old=key[0], only_new=key[1], cells=count) for key, count in sorted(cells.items()))


def _versions(run: Summary) -> dict[str, str | None]:
    return {
        "subject": f"{run.subject.name} {run.subject.version or ''}".strip(),
        "subject hash": run.subject.hash or None,
        **{package.name: package.version for package in run.subject.packages},
        "model": f"{run.model.name} {run.model.version or ''}".strip() if run.model else None,
        "model hash": (run.model.hash or None) if run.model else None,
        "harness": run.harness,
        "clock": run.clock,
        "browser": ", ".join(run.browsers) or None,
        "Node": ", ".join(sorted({builder.node for builder in run.builders})) or None,
        "image": ", ".join(sorted({builder.digest for builder in run.builders if builder.digest})) or None,
    }


def _version_changes(old: Summary, new: Summary) -> tuple[VersionChange, ...]:
    before, after = _versions(old), _versions(new)
    for app in sorted(old.versions.keys() & new.versions.keys()):
        for package in sorted(old.versions[app].keys() & new.versions[app].keys()):
            before[f"{app}: {package}"] = old.versions[app][package]
            after[f"{app}: {package}"] = new.versions[app][package]
    return tuple(
        VersionChange(what=what, old=before.get(what), new=after.get(what))
        for what in before | after
        if before.get(what) != after.get(what)
    )
