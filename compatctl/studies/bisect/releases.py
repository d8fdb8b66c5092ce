"""Runs the releases that the search asks for. Each leaves an ordinary run's folder."""

import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from compatctl.builders.builder import Builder
from compatctl.builders.registry import published_versions, resolve_version
from compatctl.errors import Exit, UsageError, require_known
from compatctl.judge.group import GroupJudge
from compatctl.matrix.trials import all_groups
from compatctl.records.plan import Row, Selection
from compatctl.run.building import build_materials
from compatctl.run.folder import RunFolder
from compatctl.run.job import default_workers
from compatctl.run.journal import Journal, JournalFull
from compatctl.run.local import LocalExecutor
from compatctl.run.planning import Definitions, make_plan
from compatctl.run.progress import Progress
from compatctl.run.reporting import judge_run, write_reports
from compatctl.run.runner import Run
from compatctl.studies.bisect.evidence import Observed, Sighting, observe, sought_between
from compatctl.studies.bisect.search import Boundary, Mark, search, versions_between


@dataclass(frozen=True)
class Releases:
    definitions: Definitions
    packages: tuple[str, ...]
    """All take the version under test. The first one's versions are searched."""
    builder: Builder
    progress: Progress
    workers: int | None

    def between(self, good: str, bad: str, *, prereleases: bool) -> tuple[list[str], bool]:
        """The versions from the good end to the bad one, and whether the good end is the newer."""
        name = self.packages[0]
        published = published_versions(name, self.builder)
        good, bad = (resolve_version(name, wanted, self.builder) for wanted in (good, bad))
        for flag, version in (("--good", good), ("--bad", bad)):
            require_known(version, published, f"version of {name}", flag)
        if good == bad:
            raise UsageError(f"--good and --bad are both {name} {good}. Give two different versions.")
        is_newer = published.index(good) > published.index(bad)
        return versions_between(published, good, bad, prereleases=prereleases), is_newer

    def run(self, version: str, selection: Selection, out: Path) -> Observed:
        sources, say = self.definitions.sources, self.progress.say
        pinned = replace(sources, package=(*sources.package, *(f"{name}={version}" for name in self.packages)))
        folder = RunFolder(out / version)
        say(f"Trying {self.packages[0]} {version}")
        with tempfile.TemporaryDirectory(prefix="compatctl-") as scratch:
            definitions = replace(self.definitions, sources=pinned)
            prepared = make_plan(definitions, selection, Path(scratch) / "subject", self.builder)
            plan = prepared.plan
            materials = build_materials(prepared, plan.apps, self.builder, say)
            with folder.claimed():
                folder.create(plan, prepared.subject.folder)
                journal = Journal(folder.journal_file)
                run = Run(plan, journal, self.progress)
                run.execute(materials, LocalExecutor(self.workers or default_workers(plan.model is not None)))
                write_reports(folder, judge_run(plan, journal, run.results))
        return observe(GroupJudge(plan, g, journal.records(g.id), journal.server_import) for g in all_groups(plan))


def bisect(
    releases: Releases, versions: list[str], selection: Selection, names: Collection[str], out: Path, *, finds_fix: bool
) -> tuple[Exit, list[str]]:
    """The exit code and the lines of the result. `names` narrows the differences that are sought."""
    try:
        bad, good = (releases.run(version, selection, out) for version in (versions[-1], versions[0]))
        sought = {sighting for sighting in sought_between(good, bad) if not names or sighting[1] in names}
        if not sought:
            return _without_a_difference(versions, good, bad, names)
        releases.progress.say(f"Looking for {', '.join(sorted({name for _, name in sought}))}")
        marks = {versions[0]: good.mark(sought), versions[-1]: bad.mark(sought)}
        narrowed = _narrowed(selection, sought)

        def judge(version: str) -> Mark:
            try:
                marks[version] = releases.run(version, narrowed, out).mark(sought)
            except UsageError as error:
                marks[version] = "skip", str(error).splitlines()[0]
            releases.progress.say(f"{version}: {marks[version][0]}")
            return marks[version][0]

        boundary = search(versions, judge)
    except JournalFull as error:
        raise UsageError(f"{error}. Free some space, then try again.") from None
    ascending = reversed(versions) if finds_fix else versions
    tried = [f"{version:<16} {'  '.join(marks[version])}".rstrip() for version in ascending if version in marks]
    conclusion = _conclusion(releases.packages[0], boundary, finds_fix)
    return Exit.INCONCLUSIVE if boundary.skipped else Exit.PASSED, [*tried, "", *conclusion]


def _narrowed(selection: Selection, sought: Collection[Sighting]) -> Selection:
    def kept(rows: tuple[Row, ...], of_boot: bool) -> tuple[Row, ...]:
        wanted = {tuple(cell.split("/")[:3]) for cell, _ in sought if ("+boot=" in cell) == of_boot}
        return tuple(row for row in rows if (row.app, row.layer, row.scenario) in wanted)

    rows = {"rows": kept(selection.rows, False), "boot_rows": kept(selection.boot_rows, True)}
    return selection.model_copy(update=rows | {"covers_reference": False})


def _without_a_difference(
    versions: list[str], good: Observed, bad: Observed, names: Collection[str]
) -> tuple[Exit, list[str]]:
    unsettled = {cell for cell, _ in bad.confirmed - good.confirmed}
    doubts = [f"{versions[0]}, {cell}: {why}" for cell, why in good.doubts.items() if cell in unsettled]
    doubts += [f"{versions[-1]}, {cell}: {why}" for cell, why in bad.doubts.items()]
    if doubts:
        return Exit.INCONCLUSIVE, ["Nothing was searched, because the two ends could not be told apart.", *doubts]
    for name in names:
        require_known(name, {found for _, found in sought_between(good, bad)}, "difference", "--difference")
    advice = "Swap --good and --bad" if sought_between(bad, good) else "Check the versions, or widen the selection"
    raise UsageError(f"--bad {versions[-1]} has no difference that --good {versions[0]} lacks. {advice}.")


def _conclusion(package: str, boundary: Boundary, finds_fix: bool) -> Iterator[str]:
    before, after = (boundary.bad, boundary.good) if finds_fix else (boundary.good, boundary.bad)
    word, opposite = ("fixed", "bad") if finds_fix else ("bad", "good")
    if not boundary.skipped:
        yield f"The first {word} version of {package} is {after}. The last {opposite} one is {before}."
        return
    candidates = [*(reversed(boundary.skipped) if finds_fix else boundary.skipped), after]
    yield f"The first {word} version of {package} is one of {', '.join(candidates)}."
    yield f"The last that is known to be {opposite} is {before}; those between could not be judged."
