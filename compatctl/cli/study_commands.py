"""known, replay, explore and bisect."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from compatctl.cli.options import BuildFlags, Out, SelectionFlags, SubjectFlags, Workers, flag, with_flag_groups
from compatctl.cli.output import TerminalProgress, counted, say, show
from compatctl.errors import UsageError, require_known

EXPLORED_SEEDS = 30
LONGEST_DELAY_MS = 5000
SUBJECT_NEVER_LOADED = "standin"
"""A plan needs a subject, and this one needs no registry."""

RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.", show_default=False)]


def register(app: typer.Typer) -> None:
    for command in (known, replay, explore, bisect):
        app.command()(command)


def known(
    run: RunArgument,
    out: Annotated[Path, flag("File", "FILE", "The file to write, or to add to.")],
    reason: Annotated[str | None, flag("File", "TEXT", "Why they are accepted. Default: what differed.")] = None,
) -> None:
    """Accept a run's confirmed differences by writing them to a known-differences file."""
    from compatctl.judge.group import GroupJudge
    from compatctl.judge.known_entries import new_entries, with_entries
    from compatctl.judge.results import group_result
    from compatctl.matrix.known import read_known
    from compatctl.matrix.trials import all_groups
    from compatctl.matrix.yaml_file import read_text
    from compatctl.run.folder import RunFolder
    from compatctl.run.journal import Journal

    if reason is not None and not reason.strip():
        raise UsageError("--reason is blank. Say why the differences are accepted.")
    folder = RunFolder(run)
    plan, journal = folder.read_plan(), Journal(folder.journal_file)
    existing, text = (read_known(out), read_text(out)) if out.exists() else ((), "")
    judges = (GroupJudge(plan, group, journal.records(group.id), journal.server_import) for group in all_groups(plan))
    pairs = [pair for judge in judges for pair in group_result(judge).pairs]
    entries = new_entries(plan, pairs, existing, reason and reason.encode(errors="replace").decode())
    if entries:
        _replace_known(out, with_entries(text, entries), len(existing) + len(entries))
    elif not out.exists():
        _replace_known(out, "known: []\n", 0)
    show("".join(f"{entry.cells}  {entry.difference}\n" for entry in entries) + f"{out}: {len(entries)} added.")
    if undecided := sum(pair.resolution.verdict == "inconclusive" for pair in pairs):
        say(f"Left out, as inconclusive or not run: {counted(undecided, 'pair')}.")


def _replace_known(file: Path, text: str, entries: int) -> None:
    """Only with a text that reads back whole."""
    import shutil
    from contextlib import suppress

    from compatctl.matrix.known import read_known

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


@with_flag_groups
def replay(
    run: RunArgument,
    trial: Annotated[str, typer.Argument(metavar="TRIAL", help="Such as plain-html/fetch/a/observe/1.")],
    build: BuildFlags,
    headed: Annotated[bool, flag("Replay", None, "Also show it in a window.", "--headed")] = False,
    emit_test: Annotated[Path | None, flag("Replay", "FILE", "Write a Playwright test: NAME.spec.js.")] = None,
    difference: Annotated[list[str] | None, flag("Replay", "NAME", "The test asserts only this one.")] = None,
    out: Annotated[Path | None, flag("Replay", "DIR", "For screenshots and traces. Default: in RUN/replays/.")] = None,
    matrix: Annotated[Path | None, flag("Replay", "FILE", "The run's matrix.yaml, if it is not found.")] = None,
    model: Annotated[Path | None, flag("Replay", "DIR", "The run's model, if it is not found.")] = None,
) -> None:
    """Repeat a trial beside its control, from the recorded schedule."""
    from compatctl.run.planning import Sources
    from compatctl.studies.replay import command

    sources = Sources(model=model, matrix=matrix)
    request = command.ReplayRequest(run, trial, sources, out, headed, emit_test, tuple(difference or ()))
    raise typer.Exit(command.replay(request, lambda: build.open(say), say, show))


@with_flag_groups
def explore(
    subject: SubjectFlags,
    selection: SelectionFlags,
    build: BuildFlags,
    delay: Annotated[str, flag("Orders", "LEAST-MOST", "An answer's delay in ms. Default: 100-1000.")] = "100-1000",
    reorder: Annotated[
        bool, flag("Orders", None, "Let answers overtake each other (the default).", "--reorder/--no-reorder")
    ] = True,
    routes: Annotated[list[str] | None, flag("Orders", "A,B", "Delay only these routes.")] = None,
    out: Out = None,
) -> None:
    """Look for races in an app under seeded answer orders, 30 by default. No subject is loaded unless named."""
    from compatctl.cli.preparing import planned
    from compatctl.run.folder import default_folder, write_atomically
    from compatctl.studies.explore import trials
    from compatctl.studies.explore.findings import describe

    with_subject = bool(subject.subject or subject.runtime or subject.package)
    if not selection.scenarios and not selection.preset:
        raise UsageError("Say what to explore, such as: --apps plain-html --layers fetch --scenarios a.")
    if selection.axis or selection.boot_only or subject.known:
        raise UsageError("explore takes no --axis, --boot-only or --known. Leave the flag out.")
    if (selection.modes or subject.model) and not with_subject:
        raise UsageError("--modes and --model are the subject's. Name one with --subject.")
    named = tuple(name.strip() for names in routes or () for name in names.split(",") if name.strip())
    settings = trials.Settings(_parse_delay(delay), reorder, named, with_subject)
    _require_empty(out)
    subject = subject if with_subject else replace(subject, subject=SUBJECT_NEVER_LOADED)
    with planned(subject, replace(selection, seeds=selection.seeds or EXPLORED_SEEDS), build) as (prepared, builder):
        exploration = trials.explore(prepared, builder, settings, say)
    show(describe(exploration))
    file = (out or default_folder("explore")) / "explore.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, exploration.model_dump_json(indent=1) + "\n")
    show(f"\nEach seed's order: {file}")
    raise typer.Exit(exploration.exit)


def _parse_delay(text: str) -> tuple[int, int]:
    from compatctl.matrix.scenario import LEAST_LATENCY_MS

    match = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", text)
    if not match or not LEAST_LATENCY_MS <= int(match[1]) <= int(match[2] or match[1]) <= LONGEST_DELAY_MS:
        raise UsageError(
            f"--delay {text}: write LEAST-MOST in ms, from {LEAST_LATENCY_MS} to {LONGEST_DELAY_MS}, such as 100-1000."
        )
    return int(match[1]), int(match[2] or match[1])


def _require_empty(out: Path | None) -> None:
    if out and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} is in use. Name a new folder with --out.")


@with_flag_groups
def bisect(
    good: Annotated[str, flag("Search", "VERSION", "One without the fault. If it is the newer, the fix is sought.")],
    bad: Annotated[str, flag("Search", "VERSION", "One with the fault.")],
    subject: SubjectFlags,
    selection: SelectionFlags,
    build: BuildFlags,
    difference: Annotated[list[str] | None, flag("Search", "NAME", "Look only for this difference.")] = None,
    prereleases: Annotated[bool, flag("Search", None, "Also try prereleases.", "--prereleases")] = False,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Find the first bad version of the subject's first package, or of the one that `--package NAME` names."""
    from compatctl.cli.preparing import browser_versions
    from compatctl.run.folder import default_folder
    from compatctl.run.planning import load_definitions
    from compatctl.studies.bisect import releases

    pinned = [item for item in subject.package or () if "=" in item]
    definitions = load_definitions(replace(subject, package=pinned).sources())
    definition = definitions.subject.definition
    offered = [*definition.packages, *(name for own in definition.apps.values() for name in own.packages or ())]
    packages = tuple(item for item in subject.package or () if "=" not in item) or tuple(offered[:1])
    if not packages:
        raise UsageError(f"The subject {definition.name} has no npm package to search. List one under `packages`.")
    if not (subject.subject or subject.runtime) and definition.name == SUBJECT_NEVER_LOADED:
        raise UsageError("The stand-in has no published versions. Name a subject with --subject.")
    for name in packages:
        require_known(name, offered, "package", "--package")
        if name in definitions.sources.replacements():
            raise UsageError(f"{name} is searched, so it cannot be fixed at one version too. Write --package {name}.")
    chosen = selection.select(definitions)
    browser_versions(chosen)
    _require_empty(out)
    builder = build.open(say)
    try:
        published = releases.Releases(definitions, packages, builder, TerminalProgress(), workers)
        versions, finds_fix = published.between(good, bad, prereleases=prereleases)
        say(f"{packages[0]} has {counted(len(versions) - 2, 'version')} between the two.")
        out = out or default_folder("bisect")
        code, lines = releases.bisect(published, versions, chosen, difference or (), out, finds_fix=finds_fix)
    finally:
        builder.stop()
    (out / "bisect.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")
    show("\n".join([*lines, f"\nEach version's run: {out}"]))
    raise typer.Exit(code)
