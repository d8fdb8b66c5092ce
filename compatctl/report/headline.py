"""The answer that opens every report, and what a reader must know to trust it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from compatctl.errors import Exit
from compatctl.records.provenance import BuilderInfo
from compatctl.records.section import Section
from compatctl.records.summary import BootResult, Cell, Summary
from compatctl.report import wording
from compatctl.report.apps_chapter import apps_facts
from compatctl.report.blocks import Fact, Headline, Mark
from compatctl.report.causes import answer_blocks
from compatctl.report.context import ReportContext
from compatctl.report.footprint_chapter import footprint_facts
from compatctl.report.outdated import outdated_notice, stale_entries
from compatctl.report.reach import reach_facts
from compatctl.report.real_apps import has_only_real_apps, noun_for
from compatctl.report.varying import keys_facts
from compatctl.report.wording import NOT_MEASURED, counted, rate, sentence, share
from compatctl.report.writes import held_back_notice, writes_facts
from compatctl.values import clip


def headline(summary: Summary, context: ReportContext) -> Headline:
    return Headline(
        title=_title(summary),
        state=summary.verdict,
        answer=answer(summary),
        notices=[*notices(summary), *_other_verdicts(context)],
        results=[
            *result_facts(summary, context.facts),
            *((each.title, (Mark(each.summary.verdict), f": {answer(each.summary)}")) for each in context.included),
            *map(section_fact, context.sections),
            *coverage_facts(summary),
            *_trust_facts(summary),
        ],
        setup=list(_setup_facts(summary)),
        causes=list(answer_blocks(summary)),
    )


def _title(summary: Summary) -> str:
    subject, check = wording.subject_name(summary.subject), summary.check
    if check and check.base:
        return clip(f"{check.target}{f' with {subject}' * bool(summary.subject.hash)} compared with {check.base}")
    if not check and has_only_real_apps(summary):
        apps = summary.real_apps
        return f"Compatibility of {subject} with {counted(len(apps), 'real app') if apps[1:] else apps[0].name}"
    return f"Compatibility of {subject}" + (
        f" with {clip(re.sub(r'^([.][.]/){2,}', '.../', check.target))}" if check else ""
    )


def is_unfinished(summary: Summary) -> bool:
    return summary.trials.completed < summary.trials.planned


def answer(summary: Summary) -> str:
    kinds = (
        (noun_for(summary, summary.cells), summary.cells),
        ("first visit" if has_only_real_apps(summary) else "boot check", summary.boot),
    )

    def having(verdict: str) -> str:
        counts = ((sum(each.verdict == verdict for each in results), len(results), noun) for noun, results in kinds)
        return " and ".join(share(count, of, noun) for count, of, noun in counts if count)

    failed, undecided, passed = having("fail"), having("inconclusive"), having("pass")
    if failed:
        causes = sum(cause.fails for cause in summary.causes)
        why = f", from {counted(causes, 'cause')}" if causes else ""
        return f"{failed} failed{why}." + (f" No verdict on {undecided}." if undecided else "")
    if undecided:
        reasons = (each.evidence.reason for each in summary.cells if each.verdict != "pass" and each.evidence)
        of_visits = (each.reason for each in summary.boot if each.verdict != "pass")
        why = (next(reasons, "") or next(of_visits, "")) if summary.check else ""
        return sentence(f"Nothing failed, but there is no verdict on {undecided}{f': {clip(why, 500)}' if why else ''}")
    if not passed:
        return "Nothing was judged."
    return f"{passed} passed" + ("." if summary.verdict == "pass" else ", but the run as a whole did not.")


def notices(summary: Summary) -> Iterator[str]:
    yield from filter(None, [summary.subject.caveat, *summary.notices])
    if summary.imported:
        yield f"These trials were run by {summary.harness}, not by compatctl, which only judged their records."
    if summary.shard:
        yield f"This is shard {summary.shard.index} of {summary.shard.count}. Its verdict covers its own slice only."
    if is_unfinished(summary):
        ran = share(summary.trials.completed, summary.trials.planned, "trial")
        yield f"This run is unfinished: {ran} ran. A time limit, --fail-fast or a missing shard leaves a run so."
    if summary.activity.none_seen and summary.verdict != "fail":
        yield "No activity seen: the subject replaced no browser API and sent nothing, so a pass may say little."
    if summary.fail_on != "edge":
        yield f"Only a difference of impact {'app' if summary.fail_on == 'app' else 'app or api'} fails this run."
    if summary.check and summary.check.base and "://" in summary.check.target and summary.verdict == "fail":
        yield "Writes reach only --base. If each server renders pages from data of its own, check again with --reset."
    yield from filter(None, (held_back_notice(summary), outdated_notice(summary)))
    if summary.build_failures:
        yield f"{counted(len(summary.build_failures), 'build')} failed."
    if by_name := sorted({entry.difference for entry in summary.known if not entry.fingerprints}):
        yield (
            f"Warning: known entries without fingerprints excuse every difference named {clip(', '.join(by_name))}. "
            "Remove them, run again, and let `compatctl known` write them anew."
        )


def _other_verdicts(context: ReportContext) -> Iterator[str]:
    if context.baseline and context.baseline.diff.exit_code == Exit.FAILED:
        yield "There are new differences since the baseline."
    for each in context.included:
        if each.summary.verdict != "pass":
            yield f"{each.title}: {Mark(each.summary.verdict).text}. {answer(each.summary)}"
    for section in context.sections:
        if section.verdict not in (None, "pass"):
            yield f"{clip(section.title)}: {Mark(section.verdict).text}. {clip(section.lead)}"


def section_fact(section: Section) -> Fact:
    return clip(section.title), (Mark(section.verdict), f": {section.lead}") if section.verdict else section.lead


def result_facts(summary: Summary, of_extension: Sequence[Fact]) -> list[Fact]:
    return [*_verdict_facts(summary), *of_extension]


def tally(results: Sequence[Cell] | Sequence[BootResult]) -> str:
    if not results:
        return "none planned"
    counts = Counter(result.verdict for result in results)
    passed, failed, undecided = counts["pass"], counts["fail"], counts["inconclusive"]
    return f"{passed:,} of {len(results):,} passed, {failed:,} failed, {undecided:,} inconclusive"


def _verdict_facts(summary: Summary) -> Iterator[Fact]:
    unmeasured = sum(cell.not_measured for cell in summary.cells)
    yield from apps_facts(summary)
    if not has_only_real_apps(summary):
        yield "Cells", tally(summary.cells) + (f" ({unmeasured:,} of them {NOT_MEASURED})" if unmeasured else "")
        yield "Boot checks", tally(summary.boot)
    # An inconclusive pair, or one without an oracle, could not have shown a bug, so it must not tighten the bound.
    with_oracle = [cell for cell in summary.cells if cell.subject_buggy is not None or cell.introduced]
    decided = sum(cell.pairs.passed + cell.pairs.fail for cell in with_oracle)
    if with_oracle:
        introduced = sum(cell.introduced for cell in with_oracle)
        if others := sum(cell.pairs.fail for cell in summary.cells) - introduced:
            yield (
                "Bugs introduced",
                f"{counted(introduced, 'wrong ending')}, and {counted(others, 'run')} with another failure",
            )
        elif introduced or summary.verdict != "fail":
            yield "Bugs introduced", rate(introduced, decided, "run")
    with_known = sum(bool(cell.known) for cell in summary.cells)
    if (unseen := len(stale_entries(summary))) or with_known:
        stale = f"; {unseen:,} listed but no longer seen" if unseen else ""
        yield "Known differences", f"in {share(with_known, len(summary.cells), 'cell')}{stale}"


def coverage_facts(summary: Summary) -> list[Fact]:
    """What a verdict is worth."""
    return [*reach_facts(summary), *keys_facts(summary), *writes_facts(summary)]


def expects_identical_controls(summary: Summary) -> bool:
    """Nearly every real app has a key that varies. Only releases that had no keys wanted its controls identical."""
    return not (summary.real_apps and has_only_real_apps(summary))


def _trust_facts(summary: Summary) -> Iterator[Fact]:
    if calls := summary.coverage.requests:
        counts = f"{calls.compared:,} compared, {calls.not_compared:,} not compared (assets, the subject's own)"
        yield "Requests", f"{counts}, {calls.refused:,} refused"
    yield from footprint_facts(summary)
    if summary.coverage.not_measured:
        yield "Not measured", "; ".join(summary.coverage.not_measured)
    if expects_identical_controls(summary):
        identical = share(summary.determinism.identical, summary.determinism.pairs, "pair")
        yield "Identical controls", identical + (" (a real app's need not be)" if summary.real_apps else "")
    if summary.trials.reused:
        yield "Trials reused", f"{summary.trials.reused:,} (earlier runs without the subject; no failure rests on one)"
    if summary.clock == "virtual" and not has_only_real_apps(summary):
        yield "Real-clock sample", clock_sample(summary)


def clock_sample(summary: Summary) -> str:
    sample = summary.clock_sample
    if not sample or not sample.compared:
        return NOT_MEASURED
    missing = sample.planned - sample.compared
    why = " in this shard alone" if summary.shard else ""
    rest = f"; {missing:,} more could not be compared{why}" if missing > 0 else ""
    return f"{share(sample.agreed, sample.compared, 'trial')} agreed{rest}"


def coverage(summary: Summary) -> str:
    planned = summary.coverage
    if check := summary.check:
        flows = counted(len(planned.scenarios) - check.tests, "flow") + f" of {counted(check.steps, 'step')}"
        parts = [flows] * (len(planned.scenarios) > check.tests) + [counted(check.tests, "test")] * bool(check.tests)
        masked = f"; masked: {', '.join(check.masks)}" * bool(check.masks)
        return clip(f"{' and '.join(parts)}; the backend was {check.backend}{masked}", 1000)
    label = "a selection" if planned.is_narrowed else f"preset {planned.preset}"
    if not summary.cells:
        return f"{label}: {counted(planned.apps, 'app')}, boot checks only"
    last = planned.seed_start + planned.seeds - 1
    are_real = has_only_real_apps(summary)
    parts = [
        counted(planned.apps, "app"),
        *([] if are_real else [counted(planned.layers, "layer")]),
        counted(len(planned.scenarios), "flow" if are_real else "scenario"),
        f"{counted(len(planned.modes), 'mode')} ({', '.join(planned.modes)})",
        f"seed {last}" if planned.seeds == 1 else f"seeds {planned.seed_start} to {last}",
        *(f"{name} ({', '.join(values)})" for name, values in sorted(planned.axes.items())),
    ]
    scope = "" if planned.covers_reference or summary.imported or are_real else "; less than the reference matrix"
    return clip(f"{label}: {', '.join(parts)}{scope}", 1000)


def _builder(builder: BuilderInfo) -> str:
    image = f", image {builder.image} ({builder.digest or 'digest not recorded'})" if builder.image else ""
    return f"{builder.name}, Node {builder.node}{image}"


def _setup_facts(summary: Summary) -> Iterator[Fact]:
    subject, trials = summary.subject, summary.trials
    dirty = ", from a tree with uncommitted changes" if any(package.dirty for package in subject.packages) else ""
    yield "Subject", f"{wording.subject_name(subject)}, hash {subject.hash[:12] or 'not recorded'}{dirty}"
    yield "Coverage", coverage(summary)
    kept_real = summary.coverage.real_clock_scenarios if summary.clock == "virtual" else ()
    if moved := summary.coverage.moved_to_real_clock:
        kept_real += (f"{counted(moved, 'pair')} that virtual time could not serve",)
    yield "Clock", summary.clock + (f" (real for {', '.join(kept_real)})" if kept_real else "")
    yield "Browser", ", ".join(summary.browsers) or "not recorded"
    yield "Builder", "; ".join(map(_builder, summary.builders)) or "not recorded"
    took = f" in {wording.duration(summary.trial_seconds)}" if summary.trial_seconds is not None else ""
    reruns = f", with {counted(trials.reruns, 're-run')}" if trials.reruns else ""
    yield "Trials", f"{trials.completed:,} of {trials.planned:,}{took}{reruns}"
