"""Made-up summaries and records, for tests of what is drawn from them."""

from compatctl.genclass.extension import GenClass
from compatctl.genclass.records import ModeTotals
from compatctl.records.page import Element, Observation
from compatctl.records.provenance import BuilderInfo, PackageInfo, SubjectInfo
from compatctl.records.summary import (
    BootResult,
    Cell,
    Coverage,
    Determinism,
    Difference,
    Evidence,
    PairCounts,
    SeedResult,
    Summary,
    TrialCounts,
)
from compatctl.records.trial import Event, TrialRecord
from compatctl.report.context import ReportContext

PACKAGE = PackageInfo(name="lib", version="1.2.3", origin="tarball", digest="cd34" * 16)
SUBJECT = SubjectInfo(name="lib", version="1.2.3", hash="ab12" * 16, packages=(PACKAGE,))
STAND_IN = SUBJECT.model_copy(
    update={"name": "standin", "stand_in": True, "caveat": "These are a stand-in's figures, not GenClass's."}
)
COUNTER = Difference(facet="dom", locator="counter", control="5", subject="4")
PASS = SeedResult(verdict="pass")
DOUBT = SeedResult(verdict="inconclusive")


def failing(*names):
    return SeedResult(verdict="fail", differences=names)


def worst(verdicts):
    verdicts = set(verdicts)
    return next((verdict for verdict in ("fail", "inconclusive") if verdict in verdicts), "pass")


def cell(name="shop/state/f/heal", seeds=None, shown=None, reason="the promise is broken", **fields):
    """`shown` are the differences of its evidence."""
    seeds = {1: PASS, 2: PASS} if seeds is None else seeds
    app, layer, scenario, variant = name.split("/")
    mode, *axes = variant.split("+")
    verdicts = [result.verdict for result in seeds.values()]
    verdict = worst(verdicts) if seeds else "inconclusive"
    seed = next((seed for seed, result in seeds.items() if result.verdict == verdict != "pass"), None)
    evidence = None
    if seed is not None:
        evidence = Evidence(
            trial=f"{name}/{seed}",
            control=f"{app}/{layer}/{scenario}/off/{seed}",
            group=f"{app}/{layer}/{scenario}/{seed}",
            attempt=2,
            seed=seed,
            reason=reason,
            differences=shown
            or [
                COUNTER.model_copy(update=dict(zip(("facet", "locator"), each.split(":", 1), strict=True)))
                for each in seeds[seed].differences
            ],
        )
    defaults = {
        "verdict": verdict,
        "runs": len(seeds),
        "judged": len(seeds),
        "pairs": PairCounts(
            passed=verdicts.count("pass"), fail=verdicts.count("fail"), inconclusive=verdicts.count("inconclusive")
        ),
        "control_buggy": 0,
        "subject_buggy": 0,
        "actions": None,
        "findings": None,
        "differences": sorted({each for result in seeds.values() for each in result.differences}),
        "known": (),
        "evidence": evidence,
        "axes": dict(axis.split("=") for axis in axes),
    }
    return Cell(id=name, app=app, layer=layer, scenario=scenario, mode=mode, seeds=seeds, **defaults | fields)


def boot(verdict="pass", *differences, app="shop", check="boot", reason=""):
    return BootResult(app=app, check=check, verdict=verdict, differences=differences, reason=reason)


def summary(*cells, **fields):
    checks = fields.pop("boot", (boot(),))
    defaults = {
        "verdict": worst(each.verdict for each in (*cells, *checks)),
        "subject": SUBJECT,
        "clock": "virtual",
        "trials": TrialCounts(planned=10, completed=10),
        "trial_seconds": 12.5,
        "determinism": Determinism(pairs=2, identical=2),
        "harness": "compatctl 0.1.0",
        "plan": "0123456789abcdef",
        "browsers": ("chromium 156.0",),
        "builders": (BuilderInfo(name="container", node="24.1.0", image="node:24", digest="sha256:" + "ef56" * 16),),
        "subject_flags": ("--subject", "lib"),
        "coverage": Coverage(
            preset="reference",
            apps=len({each.app for each in cells}),
            layers=len({(each.app, each.layer) for each in cells}),
            scenarios=tuple(dict.fromkeys(each.scenario for each in cells)),
            modes=tuple(dict.fromkeys(each.mode for each in cells)),
            seed_start=1,
            seeds=2,
            covers_reference=True,
        ),
    }
    return Summary(cells=cells, boot=checks, **defaults | fields)


def totals(mode="heal", promise="never-worse", **fields):
    counted = ("correct_runs", "false_actions", "runs_with_false_action", "injected_findings", "false_findings")
    optional = ("correct_decisions", "decisions", "dropped", "holds", "inference_median_ms", "inference_p95_ms")
    defaults = dict.fromkeys((*counted, "buggy_runs", "fixed", "shifted"), 0) | dict.fromkeys(optional)
    return ModeTotals(mode=mode, promise=promise, **defaults | fields)


def context_of(run, notes=None, **more):
    extension = GenClass()
    facts, chapters, limits = extension.facts(run), extension.chapters(run, notes or {}), extension.limits(run)
    return ReportContext(notes or {}, facts=facts, chapters=chapters, limits=limits, **more)


def record(text="5", happenings=("click +1",), **fields):
    schedule = [
        Event(at_ms=180 * index, kind="request" if index else "step", what=what)
        for index, what in enumerate(happenings)
    ]
    elements = (
        Element(tag="output", attributes={"id": "counter"}, children=(text,)),
        Element(tag="main", is_root=True, children=(0,)),
    )
    defaults = {"id": "t", "group": "g", "attempt": 2, "clock": "virtual", "ending": "completed"}
    page = {"elements": elements, "steps": [Observation(after="the last step", document=1)], "schedule": schedule}
    return TrialRecord(**defaults | page | fields)


def many_cells(layers, seeds_of):
    """24 cells for each layer. `seeds_of` takes a cell's number."""
    names = [
        f"app{layer // 3}/layer{layer}/{scenario}/{mode}"
        for layer in range(layers)
        for scenario in "abcdefgh"
        for mode in ("observe", "guard", "heal")
    ]
    return [cell(name, seeds_of(number)) for number, name in enumerate(names)]
