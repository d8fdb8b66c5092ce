"""The commands that repeat a run, a cell or a boot check, as lists of words."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from compatctl.definitions.axes import RESERVED_AXES
from compatctl.definitions.flows import CRAWL
from compatctl.records.summary import Cell, KnownEntry, Summary
from compatctl.report.escaping import shell_word
from compatctl.report.real_apps import real_app
from compatctl.values import Impact

Command = tuple[str, ...]
RENEWED_FILE = "renewed-known.yaml"


def command_line(command: Sequence[str]) -> str:
    return " ".join(map(shell_word, command))


def _check(arguments: Command, fail_on: Impact) -> Command:
    return ("compatctl", "check", *arguments, *(() if fail_on == "edge" else ("--fail-on", fail_on)))


def continuing(check: Command | None, fail_on: Impact, folder: Path) -> Command:
    """`check` are the arguments of a check, which unlike a run must be given again."""
    return (*(("compatctl", "run") if check is None else _check(check, fail_on)), "--resume", "--out", str(folder))


def resume_command(summary: Summary, folder: Path) -> Command:
    return continuing(summary.check.command if summary.check else None, summary.fail_on, folder)


def is_live(summary: Summary, app: str) -> bool:
    own = real_app(summary, app)
    return bool((own and own.is_live) or (summary.check and summary.check.backend == "live"))


def replay_commands(summary: Summary, trial: str, folder: str = ".") -> tuple[Command, ...]:
    """None for a live backend, which the user must start first."""
    can_replay = not (summary.imported or is_live(summary, trial.partition("/")[0]))
    return (("compatctl", "replay", folder, trial),) if can_replay else ()


def renewing_command(entry: KnownEntry, cause: str | None, folder: str) -> Command:
    """It writes into the run's folder, since the old entry may stand in any of several files."""
    file, chosen = str(PurePath(folder, RENEWED_FILE)), ("--cause", cause) if cause else ()
    return ("compatctl", "known", folder, "--out", file, *chosen, "--reason", entry.reason)


def _as_asked(summary: Summary, scenarios: Iterable[str]) -> str:
    """A crawl's flows have their names only once it has found them, so the crawl is named in their place."""
    crawls = {flow: f"{app.name}-{CRAWL}" for app in summary.real_apps for flow in app.crawled}
    return ",".join(dict.fromkeys(crawls.get(name, name) for name in scenarios))


def _scenarios_for(summary: Summary, cell: Cell) -> str:
    """A crawl may have gone on from the app's written flows, and needs them to find the same again."""
    if (app := real_app(summary, cell.app)) and cell.scenario in app.crawled:
        return _as_asked(summary, (each.scenario for each in summary.cells if each.app == cell.app))
    return cell.scenario


def _run(summary: Summary, *selection: str) -> Command:
    if summary.check:
        return _check(summary.check.command, summary.fail_on)
    names = {browser.split(" ")[0].lower() for browser in summary.browsers}
    chosen_elsewhere = "browser" in summary.coverage.axes or "--browser" in summary.subject_flags
    browser = ("--browser", *names) if names in ({"firefox"}, {"webkit"}) and not chosen_elsewhere else ()
    host = ("--model-host", "shared") * (summary.coverage.model_host == "shared")
    return ("compatctl", "run", *summary.subject_flags, *selection, "--clock", summary.clock, *browser, *host)


def cell_commands(summary: Summary, cell: Cell) -> tuple[Command, ...]:
    """The run that repeats it, then the replay if it has a trial to show. None for another harness's results."""
    if summary.imported:
        return ()
    first, seeds = (cell.evidence.seed, 1) if cell.evidence else (summary.coverage.seed_start, summary.coverage.seeds)
    coverage = summary.coverage.model_copy(
        update={"model_host": cell.axes.get("model-host", summary.coverage.model_host)}
    )
    run = _run(
        summary.model_copy(update={"clock": cell.axes.get("clock", summary.clock), "coverage": coverage}),
        *("--apps", cell.app, "--layers", cell.layer, "--scenarios", _scenarios_for(summary, cell)),
        *("--modes", cell.mode),
        *("--seed-start", str(first), "--seeds", str(seeds)),
    )
    if not summary.check:  # A check's own command has its axes.
        axes = sorted((name, value) for name, value in cell.axes.items() if name not in RESERVED_AXES)
        run += tuple(word for name, value in axes for word in ("--axis", f"{name}={value}"))
    return (run, *(replay_commands(summary, cell.evidence.trial) if cell.evidence else ()))


def boot_commands(summary: Summary, apps: Sequence[str]) -> tuple[Command, ...]:
    return () if summary.imported else (_run(summary, "--apps", ",".join(apps), "--boot-only"),)


def whole_run_commands(summary: Summary) -> tuple[Command, ...]:
    """Spells the selection out, because flags may have narrowed the preset."""
    coverage = summary.coverage
    apps = dict.fromkeys(cell.app for cell in summary.cells)
    only_booted = list(dict.fromkeys(result.app for result in summary.boot if result.app not in apps))
    boot = boot_commands(summary, only_booted) if only_booted else ()
    if not apps:
        return boot
    selection = ["--preset", coverage.preset, "--apps", ",".join(apps)]
    selection += ["--layers", ",".join(dict.fromkeys(cell.layer for cell in summary.cells))]
    selection += ["--scenarios", _as_asked(summary, coverage.scenarios), "--modes", ",".join(coverage.modes)]
    selection += ["--seed-start", str(coverage.seed_start), "--seeds", str(coverage.seeds)]
    for name, values in sorted(coverage.axes.items()):
        selection += [word for value in values for word in ("--axis", f"{name}={value}")]
    return (_run(summary, *selection), *boot)
