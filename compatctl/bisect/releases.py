"""Runs the releases that the search asks for. Each leaves an ordinary run's folder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from compatctl.bisect.evidence import Observed, Sighting, Values, observe, sought_between
from compatctl.bisect.search import Boundary, Mark, search, versions_between
from compatctl.builders.packages import looks_like_path
from compatctl.builders.registry import published_versions, resolve_version
from compatctl.engine.plan_run import run_plan
from compatctl.engine.planning import load_definitions, replacements
from compatctl.engine.session import Session
from compatctl.errors import Exit, UsageError, require_known
from compatctl.judge.cause_titles import title_of
from compatctl.plan.plan import Row, Selection
from compatctl.records.plan import Sources
from compatctl.records.summary import Cause, Summary
from compatctl.report.wording import counted
from compatctl.store.folder import RunFolder, default_folder, require_empty, write_atomically
from compatctl.store.journal import Journal
from compatctl.values import clip


class Releases:
    def __init__(self, session: Session) -> None:
        self.session, given = session, session.options.package
        self._definitions = load_definitions(session.options.but(package=tuple(i for i in given if "=" in i)).sources)
        subject = self._definitions.definition
        offered = subject.packages | {k: v for own in subject.apps.values() for k, v in (own.packages or {}).items()}
        self.packages = [item for item in given if "=" not in item] or [*subject.packages, *offered][:1]
        """All take the version under test. The first one's versions are searched."""
        if not self.packages:
            raise UsageError(f"The subject {subject.name} has no npm package to search. List one under `packages`.")
        for name in self.packages:
            require_known(name, offered, "package", "--package")
            if name in replacements(self._definitions.sources):
                raise UsageError(
                    f"{name} is searched, so it cannot be fixed at one version too. Write --package {name}."
                )
            if looks_like_path(offered[name]) and not session.options.subject:
                raise UsageError(f"{subject.name} has no published versions. Name a subject with --subject.")
        self.selection = session.options.select(self._definitions.catalog, subject)
        self.summaries: dict[str, Summary] = {}

    def between(self, good: str, bad: str, *, prereleases: bool) -> tuple[list[str], bool]:
        """The versions from the good end to the bad one, and whether the good end is the newer."""
        name, builder = self.packages[0], self.session.builder
        published = published_versions(name, builder)
        good, bad = (resolve_version(name, wanted, builder) for wanted in (good, bad))
        for flag, version in (("--good", good), ("--bad", bad)):
            require_known(version, published, f"version of {name}", flag)
        if good == bad:
            raise UsageError(f"--good and --bad are both {name} {good}. Give two different versions.")
        is_newer = published.index(good) > published.index(bad)
        return versions_between(published, good, bad, prereleases=prereleases), is_newer

    def run(self, version: str, selection: Selection, out: Path, *, traces_causes: bool = False) -> Observed:
        session, sources, folder = self.session, self._definitions.sources, RunFolder(out / version)
        pinned = Sources(package=(*sources.package, *(f"{name}={version}" for name in self.packages))).over(sources)
        session.say(f"Trying {self.packages[0]} {version}")
        plan = session.plan(replace(self._definitions, sources=pinned), selection)
        with folder.claimed():
            folder.create(plan, session.prepared.subject.folder)
            summary, cut_short = run_plan(session, plan, folder, traces_causes=traces_causes)
            if cut_short:
                raise cut_short
        self.summaries[version] = summary
        return observe(plan, Journal(folder, plan))


def bisect(
    session: Session, good: str, bad: str, names: Collection[str], causes: Sequence[str], *, prereleases: bool
) -> tuple[Exit, str]:
    """The exit code and the result. `names` and `causes` narrow the differences that are sought."""
    releases = Releases(session)
    require_empty(session.options.out)
    versions, finds_fix = releases.between(good, bad, prereleases=prereleases)
    session.say(f"{releases.packages[0]} has {counted(len(versions) - 2, 'version')} between the two.")
    out = session.options.out or default_folder("bisect")
    code, lines = _search(releases, versions, names, causes, out, finds_fix=finds_fix)
    write_atomically(out / "bisect.txt", "\n".join([*lines, ""]))
    return code, "\n".join([*lines, f"\nEach version's run: {out}"])


def _search(
    releases: Releases, versions: list[str], names: Collection[str], ids: Sequence[str], out: Path, *, finds_fix: bool
) -> tuple[Exit, list[str]]:
    bad = releases.run(versions[-1], releases.selection, out, traces_causes=True)
    of_causes = {name for each in releases.summaries[versions[-1]].causes_named(ids) for name in each.differences}
    good = releases.run(versions[0], releases.selection, out)
    sought = _asked_for(good, bad, names, of_causes)
    if not sought:
        return _without_a_difference(versions, good, bad, names)

    causes = releases.summaries[versions[-1]].causes
    releases.session.say("\n".join(["Looking for:", *_described(causes, bad, sought)]))
    seen = {versions[-1]: bad}
    marks = {versions[0]: good.mark(sought, good), versions[-1]: bad.mark(sought, good)}

    def judge(version: str) -> Mark:
        try:
            seen[version] = releases.run(version, _narrowed(releases.selection, sought), out)
            marks[version] = seen[version].mark(sought, good)
        except UsageError as error:
            marks[version] = "skip", str(error).splitlines()[0]
        releases.session.say(f"{version}: {marks[version][0]}")
        return marks[version][0]

    boundary = search(versions, judge)
    ascending = reversed(versions) if finds_fix else versions
    tried = [f"{version:<16} {'  '.join(marks[version])}".rstrip() for version in ascending if version in marks]
    changed = ["It mends:" if finds_fix else "It brings:", *_described(causes, seen[boundary.bad], sought)]
    conclusion = _conclusion(releases.packages[0], boundary, finds_fix)
    return Exit.INCONCLUSIVE if boundary.skipped else Exit.PASSED, [*tried, "", *conclusion, *changed]


def _asked_for(good: Observed, bad: Observed, names: Collection[str], of_causes: Collection[str]) -> Values:
    """A difference that is asked for by name counts with any values, if the good end lacks it altogether."""
    new = sought_between(good, bad)
    wanted = {each: new[each] for each in new if not (names or of_causes) or each[1] in (*names, *of_causes)}
    # An old fault's values may change with each release, as a minified name in an error does.
    wholly_new = {each: set() if each[1] in names else wanted[each] for each in wanted if each not in good.confirmed}
    return wholly_new or wanted


def _described(causes: Sequence[Cause], observed: Observed, sought: Values) -> Iterator[str]:
    shown = observed.names_among(sought)
    for cause in causes:
        if own := shown.intersection(cause.differences):
            # Its title may tell of a difference that the good end has too.
            title = (
                cause.title if cause.examples[0].name in own else title_of(observed.by_name[min(own)], cause.members)
            )
            yield f"  {cause.impact:<4}  {clip(title)} ({cause.id})"


def _narrowed(selection: Selection, sought: Collection[Sighting]) -> Selection:
    def kept(rows: tuple[Row, ...], of_boot: bool) -> tuple[Row, ...]:
        return tuple(row for row in rows if any(cell.row == row and bool(cell.boot) == of_boot for cell, _ in sought))

    rows = {"rows": kept(selection.rows, False), "boot_rows": kept(selection.boot_rows, True)}
    return selection.model_copy(update=rows | {"covers_reference": False})


def _without_a_difference(
    versions: list[str], good: Observed, bad: Observed, names: Collection[str]
) -> tuple[Exit, list[str]]:
    unsettled = {cell for cell, _ in sought_between(replace(good, doubts={}), bad)}
    doubts = [f"{versions[0]}, {cell.cell}: {why}" for cell, why in good.doubts.items() if cell in unsettled]
    doubts += [f"{versions[-1]}, {cell.cell}: {why}" for cell, why in bad.doubts.items()]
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
