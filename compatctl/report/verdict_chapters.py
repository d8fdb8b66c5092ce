"""The chapters on what the harness saw: boot checks, the matrix, scenarios and determinism."""

from collections import defaultdict
from collections.abc import Sequence

from compatctl.records.summary import BootResult, Cell, Summary
from compatctl.report.blocks import (
    Block,
    Bullets,
    Chapter,
    Code,
    Folded,
    Heading,
    Listing,
    Mark,
    Paragraph,
    State,
    Table,
    Text,
    codes,
    joined,
)
from compatctl.report.cells import MOST_DIFFERENCES, boot_reason, difference_row, sides_of
from compatctl.report.commands import boot_commands, command_line, replay_commands
from compatctl.report.grid import boot_grid, cell_grid, state_of
from compatctl.report.headline import clock_sample, expects_identical_controls
from compatctl.report.wording import NOT_MEASURED, counted, sentence, share
from compatctl.values import clip

ABSENT = "-"
MOST_ROWS = 100
LOG_LINES = 30


def bounded_table(columns: Sequence[Text], rows: Sequence[Sequence[Text]], most: int = MOST_ROWS) -> list[Block]:
    rest = [Paragraph(f"{counted(len(rows) - most, 'more row')} not shown.")] if len(rows) > most else []
    return [Table(columns, rows[:most]), *rest] if rows else []


def boot_problem(result: BootResult) -> Text:
    told = boot_reason(result)
    others = [clip(name) for name in result.differences if not told.startswith(f"{name} is ")]
    lead = " (also " if len(others) < len(result.differences) else " ("
    names = (lead, *codes(others, 4), ")") if others else ()
    reason = f": {told}" if told else ""
    return (Mark(result.verdict), " ", Code(f"{result.app} {result.check}"), reason, *names)


def boot_details(summary: Summary) -> list[Block]:
    """The first app's evidence for each way in which a boot check did not pass."""
    alike: dict[tuple[str, str, tuple[str, ...]], list[BootResult]] = defaultdict(list)
    for result in sorted((each for each in summary.boot if each.verdict != "pass"), key=lambda each: each.verdict):
        alike[result.verdict, result.check, result.differences].append(result)
    blocks: list[Block] = []
    for first, *others in alike.values():
        apps = codes([each.app for each in (first, *others)])
        blocks += [Heading((Mark(first.verdict), f" in the {first.check} check of ", *apps))]
        blocks += boot_blocks(summary, first)
    return blocks


def boot_blocks(summary: Summary, result: BootResult) -> list[Block]:
    evidence = result.evidence
    blocks: list[Block] = [Paragraph(f"Reason: {sentence(clip(evidence.reason if evidence else result.reason))}")]
    if evidence:
        rows = [difference_row(each) for each in evidence.differences]
        blocks += bounded_table(("Difference", *sides_of(evidence)), rows, MOST_DIFFERENCES)
        blocks += [Listing([command_line(command)]) for command in replay_commands(summary, evidence.trial)]
    return blocks


def frameworks(summary: Summary) -> Chapter:
    checks, by_app = boot_grid(summary)
    rows: list[list[Text]] = [
        [app, summary.titles.get(app, ""), *(Mark(own[check].verdict) if check in own else ABSENT for check in checks)]
        for app, own in by_app.items()
    ]
    blocks: list[Block] = [Table(("App", "Framework", *checks), rows) if rows else Paragraph("No boot check ran.")]
    if problems := [result for result in summary.boot if result.verdict != "pass"]:
        blocks.append(Bullets([boot_problem(result) for result in problems]))
        commands = boot_commands(summary, list(dict.fromkeys(result.app for result in problems)))
        blocks += [Listing([command_line(command)]) for command in commands]
    # Where there are install routes, their chapter has the logs.
    return Chapter("frameworks", "Frameworks", blocks if summary.install_routes else blocks + build_failures(summary))


def build_failures(summary: Summary) -> list[Block]:
    blocks: list[Block] = []
    for failure in summary.build_failures:
        lines = [clip(line) for line in failure.log.strip().split("\n")]
        kept = lines if len(lines) <= LOG_LINES else [*lines[:5], "...", *lines[6 - LOG_LINES :]]
        side = "with" if failure.with_subject else "without"
        blocks.append(Folded(f"{failure.app} did not build {side} the subject", [Listing(kept, "text")]))
    return blocks


def _matrix_entry(by_mode: dict[str, Cell], all_modes: Sequence[str]) -> Text:
    modes: dict[State, list[str]] = defaultdict(list)
    for mode, cell in by_mode.items():
        modes[state_of(cell)].append(mode)
    if len(modes) == 1 and len(by_mode) == len(all_modes):
        return Mark(next(iter(modes)))
    if len(by_mode) == len(all_modes):
        modes.pop("pass", None)
    return joined([(Mark(state), f" {', '.join(names)}") for state, names in modes.items()], "; ") or ABSENT


def matrix(summary: Summary) -> Chapter:
    grid = cell_grid(summary)
    if not grid.rows:
        return Chapter("matrix", "The matrix", [Paragraph("No cell was planned.")])
    rows = [
        [row.label, *(_matrix_entry(row.cells.get(scenario, {}), grid.modes) for scenario in grid.scenarios)]
        for row in grid.rows
    ]
    legend = "An entry covers every mode unless it names some; the others passed. A dash was not planned."
    blocks = [Paragraph(legend), Table(("App/layer", *grid.scenarios), rows), *unmeasured_checks(summary)]
    return Chapter("matrix", "The matrix", blocks)


def unmeasured_checks(summary: Summary) -> list[Block]:
    names = sorted({clip(name) for cell in summary.cells for name in cell.unmeasured_checks})
    lead = "Not measured, because the browser cannot do them even without the subject: "
    return [Paragraph((lead, *codes(names, 30), "."))] if names else []


def _buggy(counts: Sequence[tuple[int | None, int]]) -> str:
    measured = [(buggy, judged) for buggy, judged in counts if buggy is not None and judged]
    if not measured:
        return NOT_MEASURED if counts else ABSENT
    return f"{sum(buggy for buggy, _ in measured):,} of {sum(judged for _, judged in measured):,}"


def scenarios(summary: Summary) -> Chapter:
    grid = cell_grid(summary)
    if not grid.rows:
        return Chapter("scenarios", "Scenarios", [Paragraph("No scenario was planned.")])
    rows = []
    for scenario in grid.scenarios:
        entries = [row.cells[scenario] for row in grid.rows if scenario in row.cells]
        # The modes of an entry share their controls, which must count once.
        controls = [max(entry.values(), key=lambda cell: cell.judged) for entry in entries]
        by_mode = [[entry[mode] for entry in entries if mode in entry] for mode in grid.modes]
        rows.append(
            [
                scenario,
                summary.titles.get(f"scenario:{scenario}", ""),
                _buggy([(cell.control_buggy, cell.judged) for cell in controls]),
                *(_buggy([(cell.subject_buggy, cell.judged) for cell in cells]) for cells in by_mode),
            ]
        )
    lead = "Runs that ended wrong by the scenario's oracle, in the control and in each mode."
    table = Table(("Scenario", "What happens", "Control", *grid.modes), rows)
    return Chapter("scenarios", "Scenarios", [Paragraph(lead), table])


def determinism(summary: Summary) -> list[Chapter]:
    controls, attempts = summary.determinism, counted(summary.trials.cleared_faults, "attempt")
    lost = Paragraph(f"Lost to the harness, a control or an inactive subject, then run cleanly: {attempts}.")
    if not expects_identical_controls(summary):
        return [Chapter("determinism", "Determinism", [lost])] if summary.trials.cleared_faults else []
    lead = f"The two controls were identical in {share(controls.identical, controls.pairs, 'pair')}."
    if summary.real_apps:
        lead += " Those of a real app need not be: a key that varies is held to its kind."
    blocks: list[Block] = [Paragraph(lead if controls.pairs else "Not measured: no pair of controls completed.")]
    differing = [
        [Code(each.group), *(difference_row(each.differences[0]) if each.differences else [clip(each.reason), "", ""])]
        for each in controls.differing
    ]
    blocks += bounded_table(("Group", "First difference", "First control", "Second control"), differing)
    if summary.trials.cleared_faults:
        blocks.append(lost)
    if summary.clock == "virtual" and not summary.check:
        blocks.append(Paragraph(f"A sample repeated on the real clock: {clock_sample(summary)}."))
    if sample := summary.clock_sample:
        rows = [(Code(each.trial), clip(each.virtual), clip(each.real)) for each in sample.disagreements]
        blocks += bounded_table(("Trial", "Virtual clock", "Real clock"), rows)
    return [Chapter("determinism", "Determinism", blocks)]


def activity(summary: Summary) -> list[Chapter]:
    seen = summary.activity
    lists = {
        "Browser APIs replaced": seen.replaced,
        "Request headers added": seen.added_headers,
        "Nodes added outside the app's root": seen.added_nodes,
        "Storage keys added": seen.added_storage,
        "Outside addresses asked for and refused": seen.refused,
        "Apps from which the collector heard": seen.collector_apps,
    }
    entries: list[Text] = [
        (f"{label}: ", *codes([clip(name) for name in names], 40)) for label, names in lists.items() if names
    ]
    if not entries and not seen.none_seen:
        return []
    return [
        Chapter(
            "activity", "What the subject touched", [Bullets(entries) if entries else Paragraph("No activity seen.")]
        )
    ]
