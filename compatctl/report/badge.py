"""badge.svg: the subject, the verdict and the coverage."""

from compatctl.records.summary import Summary
from compatctl.report import wording
from compatctl.report.context import ReportContext
from compatctl.report.escaping import visible
from compatctl.report.headline import coverage, headline, is_unfinished
from compatctl.report.templating import render
from compatctl.values import clip

COLOURS = {"pass": "#1a7f37", "fail": "#c4262e", "inconclusive": "#8a6100"}
NEUTRAL, CAVEAT = "#444c56", "#6e40c9"
LETTER_WIDTH, PADDING = 6.4, 7


def badge(summary: Summary, context: ReportContext) -> str:
    results, noun = (summary.cells, "cells") if summary.cells else (summary.boot, "boot checks")
    passed = sum(result.verdict == "pass" for result in results)
    boot_failures = sum(result.verdict == "fail" for result in summary.boot) if summary.cells else 0
    verdict = f"{summary.verdict}: {passed:,}/{len(results):,} {noun} pass"
    verdict += f", {wording.counted(boot_failures, 'boot check')} failed" if boot_failures else ""
    planned = summary.coverage
    scope = f"{'a selection' if planned.is_narrowed else planned.preset}, {wording.counted(planned.apps, 'app')}"
    scope += f", {wording.counted(planned.seeds, 'seed')}" if summary.cells else ""
    caveats = [
        (summary.subject.caveat, summary.subject.caveat),
        (summary.imported, f"run by {summary.harness}"),
        (summary.shard is not None, f"shard {summary.shard.index} of {summary.shard.count}" if summary.shard else ""),
        (is_unfinished(summary), "unfinished"),
        (summary.activity.none_seen, "no activity seen"),
    ]
    labels = [
        (wording.subject_name(summary.subject), NEUTRAL),
        (verdict, COLOURS[summary.verdict]),
        *(
            (f"{each.name}: {each.summary.verdict}", COLOURS[each.summary.verdict])
            for each in context.included
            if each.summary.verdict != "pass"
        ),
        *((f"{each.title}: fail", COLOURS["fail"]) for each in context.sections if each.verdict == "fail"),
        (scope, NEUTRAL),
        *((text, CAVEAT) for applies, text in caveats if applies),
    ]
    segments, left = [], 0
    for label, colour in labels:
        text = clip(visible(label), 70)
        length = round(len(text) * LETTER_WIDTH)
        segments.append({"text": text, "colour": colour, "left": left, "length": length})
        left += length + 2 * PADDING
    head = headline(summary, context)
    title = " ".join([f"{head.title}:", head.answer, f"Coverage: {coverage(summary)}.", *head.notices])
    return render("badge.svg", title=title, segments=segments, width=left, padding=PADDING)
