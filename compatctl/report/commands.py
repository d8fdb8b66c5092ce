"""The commands that repeat a run, a cell or a boot check, as lists of words."""

from collections.abc import Sequence

from compatctl.definitions.axes import RESERVED_AXES
from compatctl.records.summary import Cell, Summary
from compatctl.report.escaping import shell_word

Command = tuple[str, ...]


def command_line(command: Sequence[str]) -> str:
    return " ".join(map(shell_word, command))


def _run(summary: Summary, *selection: str) -> Command:
    if summary.check:
        return ("compatctl", "check", *summary.check.command)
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
        *("--apps", cell.app, "--layers", cell.layer, "--scenarios", cell.scenario, "--modes", cell.mode),
        *("--seed-start", str(first), "--seeds", str(seeds)),
    )
    axes = sorted((name, value) for name, value in cell.axes.items() if name not in RESERVED_AXES)
    run += tuple(word for name, value in axes for word in ("--axis", f"{name}={value}"))
    return (run, ("compatctl", "replay", ".", cell.evidence.trial)) if cell.evidence else (run,)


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
    selection += ["--scenarios", ",".join(coverage.scenarios), "--modes", ",".join(coverage.modes)]
    selection += ["--seed-start", str(coverage.seed_start), "--seeds", str(coverage.seeds)]
    for name, values in sorted(coverage.axes.items()):
        selection += [word for value in values for word in ("--axis", f"{name}={value}")]
    return (_run(summary, *selection), *boot)
