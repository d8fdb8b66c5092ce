"""The headline's facts and the chapters on what the subject says it did."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from compatctl.genclass.records import ModeTotals, Totals
from compatctl.records.summary import Summary
from compatctl.report.blocks import Block, Chapter, Code, Fact, Folded, Paragraph, Table
from compatctl.report.cells import LONGEST_NOTE
from compatctl.report.verdict_chapters import bounded_table
from compatctl.report.wording import NOT_MEASURED, events, milliseconds, number, rate, share
from compatctl.values import clip, total

FALSE_ACTION_TARGETS = (
    "GenClass's default profile, balanced, is fitted to at most 0.3% in guard and 1% in heal; cautious meets 0.1% and "
    "0.5%. Those are shares of the decisions in which doing nothing is best."
)
TIME_TO_DECIDE = "Time to decide with queueing, median (95th percentile)"
NATURES = {"false": "false", "injected": "names an injected fault", "latent-bug": "on a latent bug"}


def _mode_column(mode: ModeTotals, totals: Totals) -> dict[str, str]:
    likely, possible = _false_findings([mode], totals)
    return {
        "Promise": mode.promise,
        "Latent bugs fixed after an action": share(mode.fixed, mode.buggy_runs, "buggy run"),
        "Actions on correct apps, per run": rate(mode.runs_with_false_action, mode.correct_runs, "run"),
        "Actions on correct apps, per decision": false_actions_per_decision([mode]),
        "Bugs gone with no action (timing shifted)": share(mode.shifted, mode.buggy_runs, "buggy run"),
        "False findings on correct apps": events(likely, mode.correct_runs),
        "False hints on correct apps (the possible tier)": events(possible, mode.correct_runs),
        "Findings that name an injected fault": f"{mode.injected_findings:,}" if mode.correct_runs else NOT_MEASURED,
        "Decisions made": number(mode.decisions),
        "Decisions dropped": number(mode.dropped),
        "Holds": number(mode.holds),
        TIME_TO_DECIDE: time_to_decide(mode),
    }


def _false_findings(modes: Sequence[ModeTotals], totals: Totals) -> tuple[int, int]:
    """Likely and possible. By default only observe has the second tier, so their sum compares with nothing."""
    names = {mode.mode for mode in modes}
    possible = sum(f.count for f in totals.findings if f.mode in names and (f.nature, f.tier) == ("false", "possible"))
    return sum(mode.false_findings for mode in modes) - possible, possible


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
    columns = [_mode_column(mode, totals) for mode in modes]
    rows = [[label, *(column[label] for column in columns)] for label in next(iter(columns), ())]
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


def headline_facts(totals: Totals) -> Iterator[Fact]:
    modes = totals.modes or ()
    acting = [mode for mode in modes if mode.promise != "transparent" or mode.false_actions or mode.fixed]
    runs = sum(mode.correct_runs for mode in acting)
    yield "Latent bugs fixed", share(sum(m.fixed for m in acting), sum(m.buggy_runs for m in acting), "buggy run")
    yield "Actions on correct apps, per run", rate(sum(mode.runs_with_false_action for mode in acting), runs, "run")
    yield "Actions on correct apps, per decision", false_actions_per_decision(acting)
    likely, _ = _false_findings(modes, totals)
    yield "False findings on correct apps", events(likely, sum(mode.correct_runs for mode in modes))
    work = {
        "made": total(mode.decisions for mode in modes),
        "dropped": total(mode.dropped for mode in modes),
        "holds": total(mode.holds for mode in modes),
    }
    yield "Decisions", ", ".join(f"{k} {NOT_MEASURED}" if n is None else f"{n:,} {k}" for k, n in work.items())
    timed = [f"{mode.mode} {time_to_decide(mode)}" for mode in modes if mode.inference_median_ms is not None]
    yield TIME_TO_DECIDE, ", ".join(timed) or NOT_MEASURED
    if sample := totals.shared_model:
        yield "Shared model", f"{share(sample.count, sample.of, 'sampled trial')} decided as with the model in the page"
    if totals.main_thread_apps:
        yield "Model without a worker, blocking the page", ", ".join(totals.main_thread_apps)


def limits(summary: Summary) -> Iterator[str]:
    if summary.model is None:
        yield "No model was loaded, so no figure here tells how well or how fast one decides."
    elif summary.coverage.model_host == "shared":
        yield "Most trials asked one shared model. Only boot checks and a sample loaded it in the app's own page."
    yield "The rates of bugs fixed and of false actions hold for the races that these scenarios stage, and no others."


def time_to_decide(mode: ModeTotals) -> str:
    if mode.inference_median_ms is None:
        return NOT_MEASURED
    return f"{milliseconds(mode.inference_median_ms)} ({milliseconds(mode.inference_p95_ms)})"
