"""The chapters on what the subject did and says it did."""

from collections import Counter
from collections.abc import Callable, Mapping

from compatctl.judge.upstream import FALSE_ACTION_TARGETS
from compatctl.records.summary import ModeTotals, Summary
from compatctl.report.blocks import Block, Bullets, Chapter, Code, Folded, Paragraph, Table, Text, codes
from compatctl.report.causes import LONGEST_NOTE
from compatctl.report.escaping import clip
from compatctl.report.headline import false_actions_per_decision, inference_time
from compatctl.report.verdict_chapters import bounded_table
from compatctl.report.wording import NOT_MEASURED, events, number, rate, share

NO_PROBE = "Not measured: the subject has no probe."
NATURES = {"false": "false", "injected": "names an injected fault", "latent-bug": "on a latent bug"}
MODE_ROWS: dict[str, Callable[[ModeTotals], str]] = {
    "Promise": lambda mode: mode.promise,
    "Latent bugs fixed after an action": lambda mode: share(mode.fixed, mode.buggy_runs, "buggy run"),
    "Actions on correct apps, per run": lambda mode: rate(mode.runs_with_false_action, mode.correct_runs, "run"),
    "Actions on correct apps, per decision": lambda mode: false_actions_per_decision([mode]),
    "Bugs gone with no action (timing shifted)": lambda mode: share(mode.shifted, mode.buggy_runs, "buggy run"),
    "False findings on correct apps": lambda mode: events(mode.false_findings, mode.correct_runs),
    "Findings that name an injected fault": lambda mode: (
        f"{mode.injected_findings:,}" if mode.correct_runs else NOT_MEASURED
    ),
    "Decisions made": lambda mode: number(mode.decisions),
    "Decisions dropped": lambda mode: number(mode.dropped),
    "Holds": lambda mode: number(mode.holds),
    "Inference time, median (95th percentile)": inference_time,
}


def discovery(summary: Summary, notes: Mapping[str, str]) -> Chapter:
    if not summary.discovery:
        reason = NO_PROBE if summary.modes is None else "Not measured: no layer of this run declares a store to find."
        return Chapter("discovery", "State discovery", [Paragraph(reason)])
    rows = [
        [
            f"{result.app}/{result.layer}",
            clip(result.source),
            "found" if result.expected else "not found",
            share(result.found.count, result.found.of, "run"),
            {True: "yes", False: "NO", None: NOT_MEASURED}[result.as_declared],
        ]
        for result in summary.discovery
    ]
    blocks: list[Block] = [Table(("App/layer", "Source", "Declared", "Found in", "As declared"), rows)]
    blocks += [
        Paragraph(("Analysis of ", Code(f"{result.app}/{result.layer}"), f": {clip(note, LONGEST_NOTE)}"))
        for result in summary.discovery
        if (note := notes.get(f"discovery-{result.app}-{result.layer}"))
    ]
    return Chapter("discovery", "State discovery", blocks)


def findings_and_actions(summary: Summary) -> Chapter:
    if not summary.modes:
        reason = NO_PROBE if summary.modes is None else "Not measured: the probe reported on no trial."
        return Chapter("findings", "Findings and actions", [Paragraph(reason)])
    rows = [[label, *map(read, summary.modes)] for label, read in MODE_ROWS.items()]
    advice = "An app is correct where its control ended right and it has no latent bug. "
    advice += "Only the rate per decision compares with a target for false actions."
    if summary.subject.name == "genclass" and not summary.subject.stand_in:
        advice += f" {FALSE_ACTION_TARGETS}"
    blocks: list[Block] = [Table(("", *(mode.mode for mode in summary.modes)), rows), Paragraph(advice)]
    if summary.findings:
        blocks.append(Folded("Findings by trigger and diagnosis", _findings(summary)))
    if summary.actions:
        blocks.append(Folded("Actions by scenario", _actions(summary)))
    return Chapter("findings", "Findings and actions", blocks)


def _by_mode(summary: Summary, columns: tuple[str, ...], counts: Mapping[tuple[str, ...], Counter[str]]) -> list[Block]:
    modes = [mode.mode for mode in summary.modes or ()]
    rows = [[*map(clip, key), *(f"{own[mode]:,}" for mode in modes)] for key, own in sorted(counts.items())]
    return bounded_table((*columns, *modes), rows)


def _findings(summary: Summary) -> list[Block]:
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for each in summary.findings:
        key = (NATURES[each.nature], each.scenario, each.tier, each.trigger, each.diagnosis)
        counts.setdefault(key, Counter())[each.mode] += each.count
    return _by_mode(summary, ("Finding", "Scenario", "Tier", "Trigger", "Diagnosis"), counts)


def _actions(summary: Summary) -> list[Block]:
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for each in summary.actions:
        key = ("correct" if each.on_correct_app else "with a latent bug", each.scenario, each.action)
        counts.setdefault(key, Counter())[each.mode] += each.count
    return _by_mode(summary, ("App", "Scenario", "Action"), counts)


def activity(summary: Summary) -> list[Chapter]:
    seen = summary.activity
    lists = {
        "Browser APIs replaced": seen.replaced,
        "Request headers added": seen.added_headers,
        "Nodes added outside the app's root": seen.added_nodes,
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
