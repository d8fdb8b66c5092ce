"""Judges a results file of GenClass's own harness by our verdict table, as far as its fields allow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC

from compatctl.judge import upstream_totals
from compatctl.judge.upstream_file import CONTROL, CONTROL_REPEAT, PROMISES, App, Key, ResultsFile, Trial, parse_results
from compatctl.judge.upstream_pairs import Pair, differences
from compatctl.records.base import Verdict
from compatctl.records.provenance import BuilderInfo, ModelInfo, SubjectInfo
from compatctl.records.summary import (
    BootResult,
    Cell,
    Coverage,
    Determinism,
    Evidence,
    PairCounts,
    SeedResult,
    SubjectActivity,
    Summary,
    TrialCounts,
)

HARNESS = "GenClass's own harness"
FALSE_ACTION_TARGETS = "GenClass's targets per decision are at most 0.1% in guard and 0.5% in heal."
MOST_DIFFERING_CONTROLS = 10
SCENARIO_TITLES = {
    "a": "Typeahead",
    "b": "Double submit",
    "c": "Two panels",
    "d": "Optimistic rollback",
    "e": "Offline sync",
    "f": "Repeated +1",
    "g": "Polling and fan-out",
    "h": "Clean traffic",
}

CellKey = tuple[str, str, str, str]


def is_from_upstream(summary: Summary) -> bool:
    return summary.harness.startswith(HARNESS)


def summary_from_upstream(data: object, source: str) -> Summary:
    """`data` is the parsed JSON; `source` names the file in errors."""
    file = parse_results(data, source)
    meta, trials = file.meta, {trial.key: trial for trial in file.trials}
    pairs = {(*row, mode): list(_pairs(file, trials, (*row, mode))) for row in file.rows for mode in file.subject_modes}
    every_pair = [pair for own in pairs.values() for pair in own]
    cells = tuple(_cell(key, own) for key, own in pairs.items())
    apps = sorted({*file.apps, *(trial.app for trial in file.trials)})
    boot = tuple(result for name in apps for result in _boot_results(name, file.apps.get(name, App())))
    repeats = meta.control or any(trial.mode == CONTROL_REPEAT for trial in file.trials)
    planned = len(file.rows) * len(file.seeds) * (len(file.subject_modes) + 1 + repeats)
    return Summary(
        verdict=_worst([*(cell.verdict for cell in cells), *(result.verdict for result in boot)]),
        subject=SubjectInfo(name="genclass", version=meta.runtime, hash=""),
        clock="real",
        trials=TrialCounts(planned=planned, completed=len(trials)),
        trial_seconds=None,
        determinism=_determinism(trials),
        boot=boot,
        cells=cells,
        harness=f"{HARNESS} (commit {meta.commit[:12]})" if meta.commit else HARNESS,
        plan="",
        coverage=_coverage(file, len(apps)),
        started=meta.at.replace(tzinfo=meta.at.tzinfo or UTC).timestamp() if meta.at else None,
        model=ModelInfo(name=meta.model_name or "", version=meta.model, hash="") if meta.model else None,
        browsers=(f"chromium {meta.chromium}",) if meta.chromium else (),
        builders=(BuilderInfo(name="local", node=meta.node.removeprefix("v")),) if meta.node else (),
        versions={name: {k: v for k, v in app.versions.items() if v} for name, app in file.apps.items()},
        titles=_titles(file),
        promises={mode: PROMISES[mode] for mode in file.subject_modes},
        activity=SubjectActivity(refused=tuple(sorted({url for trial in file.trials for url in trial.blocked}))),
        modes=tuple(
            upstream_totals.mode_totals(mode, [pair for key, own in pairs.items() if key[3] == mode for pair in own])
            for mode in file.subject_modes
        ),
        findings=upstream_totals.finding_counts(every_pair),
        actions=upstream_totals.action_counts(every_pair),
        discovery=upstream_totals.discovery(every_pair),
    )


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=("fail", "inconclusive", "pass").index, default="inconclusive")


def _pairs(file: ResultsFile, trials: dict[Key, Trial], cell: CellKey) -> Iterator[Pair]:
    for seed in file.seeds:
        control, repeat, subject = (trials.get((*cell[:3], mode, seed)) for mode in (CONTROL, CONTROL_REPEAT, cell[3]))
        yield Pair(seed, control, repeat, subject, repeat_planned=file.meta.control or repeat is not None)


def _seed_result(pair: Pair) -> SeedResult:
    subject = pair.subject if pair.subject and pair.subject.ok else None
    return SeedResult(
        verdict=pair.judgement.verdict,
        differences=tuple(sorted(difference.name for difference in pair.judgement.differences)),
        actions=len(subject.events_of("act")) if subject else None,
        findings=len(subject.events_of("detect")) if subject else None,
    )


def _evidence(row: str, mode: str, seed: int, reason: str) -> Evidence:
    trial, control = f"{row}/{mode}/{seed}", f"{row}/{CONTROL}/{seed}"
    return Evidence(trial=trial, control=control, group=f"{row}/{seed}", attempt=1, seed=seed, reason=reason)


def _cell(key: CellKey, pairs: Sequence[Pair]) -> Cell:
    seeds = {pair.seed: _seed_result(pair) for pair in pairs}
    verdicts = Counter(result.verdict for result in seeds.values())
    verdict = _worst(verdicts)
    first = next(pair for pair in pairs if pair.judgement.verdict == verdict)
    evidence = _evidence("/".join(key[:3]), key[3], first.seed, first.judgement.reason)
    completed = [both for pair in pairs if (both := pair.completed)]
    failed = [both for pair in pairs if pair.judgement.verdict == "fail" and (both := pair.completed)]
    counted = [result for result in seeds.values() if result.actions is not None]
    fixed, shifted = upstream_totals.cures(pairs)
    return Cell(
        id="/".join(key),
        app=key[0],
        layer=key[1],
        scenario=key[2],
        mode=key[3],
        axes={},
        verdict=verdict,
        runs=len(pairs),
        pairs=PairCounts(passed=verdicts["pass"], fail=verdicts["fail"], inconclusive=verdicts["inconclusive"]),
        control_buggy=sum(control.bug is not None for control, _ in completed) if completed else None,
        subject_buggy=sum(subject.bug is not None for _, subject in completed) if completed else None,
        actions=sum(result.actions or 0 for result in counted) if counted else None,
        findings=sum(result.findings or 0 for result in counted) if counted else None,
        differences=tuple(sorted({name for result in seeds.values() for name in result.differences})),
        known=(),
        judged=len(completed),
        introduced=sum(control.bug is None and subject.bug is not None for control, subject in failed),
        fixed=fixed,
        shifted=shifted,
        evidence=evidence.model_copy(update={"differences": first.judgement.differences})
        if verdict != "pass"
        else None,
        seeds=seeds,
    )


def _determinism(trials: dict[Key, Trial]) -> Determinism:
    pairs, differing = 0, []
    for key, control in sorted(trials.items()):
        repeat = trials.get((*key[:3], CONTROL_REPEAT, control.seed))
        if control.mode == CONTROL and control.ok and repeat and repeat.ok:
            pairs += 1
            if found := differences(control, repeat):
                evidence = _evidence("/".join(key[:3]), CONTROL_REPEAT, control.seed, "the two controls differ")
                differing.append(evidence.model_copy(update={"differences": found}))
    shown = tuple(differing[:MOST_DIFFERING_CONTROLS])
    return Determinism(pairs=pairs, identical=pairs - len(differing), differing=shown)


def _boot_results(name: str, app: App) -> Iterator[BootResult]:
    broken = next((step for step, result in app.steps.items() if not result.ok), None)
    if broken or not app.boot:
        # That harness has no build without the subject, so a failed build cannot be blamed on it.
        reason = f"its {broken} step failed" if broken else "no boot check was recorded"
        yield BootResult(app=name, check="boot", verdict="inconclusive", reason=reason)
        return
    checks = {
        "boot": app.boot.boot,
        "kill-switch": app.boot.killswitch,
        "devtools": app.boot.devtools,
        "csp-page": app.boot.csp,
        "csp-all": app.boot.csp_all,
        **({"ssr": app.boot.ssr} if app.boot.ssr else {}),
    }
    for check, result in checks.items():
        if result is None:
            yield BootResult(app=name, check=check, verdict="inconclusive", reason="it was not recorded")
        elif result.passed:
            yield BootResult(app=name, check=check, verdict="pass")
        else:
            causes = [result.error, *result.errors, *result.genclass_problems, *result.csp, *result.blocked]
            reason = next((str(cause) for cause in causes if cause), "recorded as failed")
            yield BootResult(app=name, check=check, verdict="fail", reason=reason)


def _coverage(file: ResultsFile, apps: int) -> Coverage:
    return Coverage(
        preset="upstream",
        apps=apps,
        layers=len({row[:2] for row in file.rows}),
        scenarios=tuple(sorted({row[2] for row in file.rows})),
        modes=tuple(file.subject_modes),
        seed_start=file.seeds.start,
        seeds=len(file.seeds),
    )


def _titles(file: ResultsFile) -> dict[str, str]:
    return {
        **{name: app.title for name, app in file.apps.items()},
        **{f"{name}/{layer}": title for name, app in file.apps.items() for layer, title in app.layers.items()},
        **{f"scenario:{name}": title for name, title in SCENARIO_TITLES.items()},
    }
