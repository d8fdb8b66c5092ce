"""A run in which every text from a page, a subject or a user is awkward to write."""

from compatctl.genclass.records import FindingCount
from compatctl.judge.diff import diff_runs
from compatctl.records.section import IntervalPlot, PlotRow, Section, SectionTable
from compatctl.records.summary import BuildFailure, Difference, KnownEntry, SubjectActivity, Unused, Varying, Writes
from compatctl.report.context import Baseline, Included
from tests.report.made_up import DOUBT, SUBJECT, boot, cell, context_of, failing, record, summary, totals
from tests.report.real import FLOW, app, check_of, context_with, pictured

MARKUP = "<b id=\"x\">'a'</b></script></pre>]]> | \\| ``` *b* _c_ [d](e) [red] &amp; {{ 1 }} é"
TEXT = MARKUP + "\n# f\x00\x1b[2J\ud800\u202e\uffff"
SHOWN = MARKUP + r"\n# f\x00\x1b[2J\ud800\u202e\uffff"


def run_with(text):
    shown = [Difference(facet=text, locator=text, control=text, subject=text)]
    known = KnownEntry(cells=text, difference=text, reason=text.replace("\ud800", ""))
    finding = FindingCount(
        mode="heal", scenario="f", tier="likely", trigger=text, diagnosis=text, nature="false", count=1
    )
    run = summary(
        *(cell(f"shop/state/{name}/heal", {1: failing(text)}, shown, reason=text) for name in "fg"),
        cell("shop/state/h/heal", {1: DOUBT}, reason=text),
        subject=SUBJECT.model_copy(update={"version": text}),
        subject_flags=("--subject", text),
        boot=[boot("fail", text, reason=text)],
        titles={"shop": text, "shop/state": text, "scenario:f": text},
        versions={"shop": {text: text}},
        build_failures=[BuildFailure(app="shop", with_subject=True, log=text)],
        activity=SubjectActivity(added_nodes=(text,)),
        modes=[totals()],
        findings=[finding],
        stale_known=[known],
    )
    section = Section(
        title=text,
        verdict="fail",
        lead=text,
        notes=[text],
        tables=[SectionTable(title=text, columns=[text], rows=[[text]])],
        plot=IntervalPlot(title=text, unit=text, rows=[PlotRow(label=text, estimate=0, low=0, high=0)]),
    )
    context = context_of(
        run,
        notes={"shop-state-f-heal": text},
        baseline=Baseline(summary(cell()), diff_runs(summary(cell()), run)),
        included=[Included("other", run, context_of(run))],
        records=lambda _: (record(), record(text, [text], detail=text, screenshot=text)),
        sections=(section,),
    )
    return run, context


def check_with(text):
    own = app(
        pages=(text,),
        writes=Writes(sent=(text,), held_back=(text,)),
        unused=(Unused(control=text, page=text, why=text),),
        refused=(text,),
    )
    shown = [Difference(facet=text, locator=text, control=text, subject=text, after=text, step=1)]
    run = check_of(
        cell(FLOW, {1: failing(text)}, shown, reason=text),
        own=own,
        arguments=(text,),
        titles={"scenario:crawl-1": text},
        coverage={"varying": (Varying(what=text, keys=1, example=text, mask=text),)},
        outdated_known=[KnownEntry(cells=text, difference=text, reason=text.replace("\ud800", ""))],
    )
    sides = (pictured(mode, [f"/9j/{text}!"] * 3, [text] * 3) for mode in ("off", "default"))
    return run, context_with(*sides)
