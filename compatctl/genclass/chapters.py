"""The headline's facts and the chapters on what the subject says it did."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from compatctl.genclass.records import ModeTotals, Totals
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Chapter, Code, Fact, Folded, Paragraph, Table
from compatctl.report.causes import LONGEST_NOTE
from compatctl.report.verdict_chapters import bounded_table
from compatctl.report.wording import NOT_MEASURED, events, milliseconds, number, rate, share
from compatctl.values import clip, total

FALSE_ACTION_TARGETS = "GenClass's targets per decision are at most 0.1% in guard and 0.5% in heal."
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
    "Inference time, median (95th percentile)": lambda mode: inference_time(mode),
}


def discovery(totals: Totals, notes: Mapping[str, str]) -> list[Chapter]:
    rows = [
        [
            f"{result.app}/{result.layer}",
            clip(result.source),
            "found" if result.expected else "not found",
            share(result.found.count, result.found.of, "run"),
            {True: "yes", False: "NO", None: NOT_MEASURED}[result.as_declared],
        ]
        for result in totals.discovery
    ]
    blocks: list[Block] = [Table(("App/layer", "Source", "Declared", "Found in", "As declared"), rows)]
    blocks += [
        Paragraph(("Analysis of ", Code(f"{result.app}/{result.layer}"), f": {clip(note, LONGEST_NOTE)}"))
        for result in totals.discovery
        if (note := notes.get(f"discovery-{result.app}-{result.layer}"))
    ]
    return [Chapter("discovery", "State discovery", blocks)] if any(each.found.of for each in totals.discovery) else []


def findings_and_actions(summary: Summary, totals: Totals) -> Chapter:
    modes = totals.modes or ()
    rows = [[label, *map(read, modes)] for label, read in MODE_ROWS.items()]
    advice = "An app is correct where its control ended right and it has no latent bug. "
    advice += "Only the rate per decision compares with a target for false actions."
    if summary.subject.name == "genclass" and not summary.subject.stand_in:
        advice += f" {FALSE_ACTION_TARGETS}"
    blocks: list[Block] = [Table(("", *(mode.mode for mode in modes)), rows), Paragraph(advice)]
    if totals.findings:
        blocks.append(Folded("Findings by trigger and diagnosis", _findings(totals)))
    if totals.actions:
        blocks.append(Folded("Actions by scenario", _actions(totals)))
    return Chapter("findings", "Findings and actions", blocks)


def _by_mode(totals: Totals, columns: tuple[str, ...], counts: Mapping[tuple[str, ...], Counter[str]]) -> list[Block]:
    modes = [mode.mode for mode in totals.modes or ()]
    rows = [[*map(clip, key), *(f"{own[mode]:,}" for mode in modes)] for key, own in sorted(counts.items())]
    return bounded_table((*columns, *modes), rows)


def _findings(totals: Totals) -> list[Block]:
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for each in totals.findings:
        key = (NATURES[each.nature], each.scenario, each.tier, each.trigger, each.diagnosis)
        counts.setdefault(key, Counter())[each.mode] += each.count
    return _by_mode(totals, ("Finding", "Scenario", "Tier", "Trigger", "Diagnosis"), counts)


def _actions(totals: Totals) -> list[Block]:
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for each in totals.actions:
        key = ("correct" if each.on_correct_app else "with a latent bug", each.scenario, each.action)
        counts.setdefault(key, Counter())[each.mode] += each.count
    return _by_mode(totals, ("App", "Scenario", "Action"), counts)


def false_actions_per_decision(modes: Sequence[ModeTotals]) -> str:
    uncounted = any(mode.correct_decisions is None and mode.false_actions for mode in modes)
    decisions = None if uncounted else total(mode.correct_decisions for mode in modes)
    return rate(sum(mode.false_actions for mode in modes), decisions, "decision")


def headline_facts(modes: Sequence[ModeTotals]) -> Iterator[Fact]:
    acting = [mode for mode in modes if mode.promise != "transparent" or mode.false_actions or mode.fixed]
    runs = sum(mode.correct_runs for mode in acting)
    yield "Latent bugs fixed", share(sum(m.fixed for m in acting), sum(m.buggy_runs for m in acting), "buggy run")
    yield "Actions on correct apps, per run", rate(sum(mode.runs_with_false_action for mode in acting), runs, "run")
    yield "Actions on correct apps, per decision", false_actions_per_decision(acting)
    false_findings = sum(mode.false_findings for mode in modes)
    yield "False findings on correct apps", events(false_findings, sum(mode.correct_runs for mode in modes))
    work = {
        "made": total(mode.decisions for mode in modes),
        "dropped": total(mode.dropped for mode in modes),
        "holds": total(mode.holds for mode in modes),
    }
    yield "Decisions", ", ".join(f"{k} {NOT_MEASURED}" if n is None else f"{n:,} {k}" for k, n in work.items())
    timed = [f"{mode.mode} {inference_time(mode)}" for mode in modes if mode.inference_median_ms is not None]
    yield "Inference time, median (95th percentile)", ", ".join(timed) or NOT_MEASURED


def inference_time(mode: ModeTotals) -> str:
    if mode.inference_median_ms is None:
        return NOT_MEASURED
    return f"{milliseconds(mode.inference_median_ms)} ({milliseconds(mode.inference_p95_ms)})"
