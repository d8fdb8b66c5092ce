"""Judges a results file of GenClass's own harness by our verdict table, as far as its fields allow."""

from collections.abc import Iterator
from datetime import UTC

from compatctl.definitions.app import Discovery
from compatctl.definitions.scenario import InjectedFault
from compatctl.genclass.records import ProbeReport
from compatctl.genclass.totals import Probed, Staging, with_totals
from compatctl.genclass.upstream.file import (
    CONTROL,
    CONTROL_REPEAT,
    PROMISES,
    App,
    Key,
    ResultsFile,
    Trial,
    parse_results,
)
from compatctl.genclass.upstream.pairs import LATENT_BUG_SCENARIOS, Pair, differences, upstream_evidence
from compatctl.judge.attempts import CONTROLS_DIFFER
from compatctl.judge.results import PairResult
from compatctl.judge.summary import MOST_DIFFERING_CONTROLS, cell_of
from compatctl.plan import trials
from compatctl.plan.plan import Row
from compatctl.records.provenance import BuilderInfo, ModelInfo, SubjectInfo
from compatctl.records.summary import (
    BootResult,
    Coverage,
    Determinism,
    SubjectActivity,
    Summary,
    TrialCounts,
)
from compatctl.records.trial import Readiness
from compatctl.values import worst

HARNESS = "GenClass's own harness"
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

METHOD = (
    "The apps, the backend and the oracles are that harness's. Its control is the same build with the kill switch on.",
    "compatctl judged each recorded pair from the final text, the server's state, errors and the oracle's verdict. "
    "Boot checks are given as recorded.",
    "The file has no requests, timings of decisions or repeated attempts. "
    "So extra writes show only in the server's state, and no failure was confirmed by a second attempt.",
)
DECLARED_STORES = {
    ("react-vite", "state"): ("react", True),
    ("next-app", "state"): ("react", True),
    ("react-vite", "redux"): ("redux", True),
    ("react-vite", "zustand-on"): ("devtools", True),
    ("react-vite", "zustand"): ("devtools", False),
}
FAULT = InjectedFault(triggers=("failure",), diagnoses=("failing", "transient"))
FAULT_SCENARIOS = ("d", "e")


def summary_from_upstream(data: object, source: str) -> Summary:
    """`data` is the parsed JSON; `source` names the file in errors."""
    file = parse_results(data, source)
    meta, ran = file.meta, {trial.key: trial for trial in file.trials}
    pairs = [list(_results(file, ran, row, mode)) for row in file.rows for mode in file.subject_modes]
    cells = tuple(map(cell_of, pairs))
    apps = sorted({*file.apps, *(trial.app for trial in file.trials)})
    boot = tuple(result for name in apps for result in _boot_results(name, file.apps.get(name, App())))
    repeats = meta.control or any(trial.mode == CONTROL_REPEAT for trial in file.trials)
    planned = len(file.rows) * len(file.seeds) * (len(file.subject_modes) + 1 + repeats)
    summary = Summary(
        verdict=worst([*(cell.verdict for cell in cells), *(result.verdict for result in boot)]),
        subject=SubjectInfo(name="genclass", version=meta.runtime, hash=""),
        clock="real",
        trials=TrialCounts(planned=planned, completed=len(ran)),
        trial_seconds=None,
        determinism=_determinism(ran),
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
        imported=True,
        method=METHOD,
    )
    probed = [_probed(pair, pair.probe) for own in pairs for pair in own if pair.probe]
    told = {(each.pair.trial.row.app, each.pair.trial.row.layer) for each in probed if each.report.stores is not None}
    declared = {
        layer: Discovery(source=source, found=found)
        for layer, (source, found) in sorted(DECLARED_STORES.items())
        if layer in told
    }
    return with_totals(summary, probed, declared, has_probe=True)


def _name(key: Key) -> trials.Trial:
    return trials.Trial(Row(app=key[0], layer=key[1], scenario=key[2]), *key[3:])


def _results(file: ResultsFile, ran: dict[Key, Trial], row: tuple[str, str, str], mode: str) -> Iterator[PairResult]:
    for seed in file.seeds:
        control, repeat, subject = (ran.get((*row, side, seed)) for side in (CONTROL, CONTROL_REPEAT, mode))
        yield Pair(_name((*row, mode, seed)), control, repeat, subject, file.meta.control or repeat is not None).result


def _probed(pair: PairResult, probe: Readiness) -> Probed:
    scenario = pair.trial.row.scenario
    staging = Staging(scenario in LATENT_BUG_SCENARIOS, FAULT if scenario in FAULT_SCENARIOS else None)
    return Probed(pair, ProbeReport.model_validate(probe.model_extra), staging)


def _determinism(ran: dict[Key, Trial]) -> Determinism:
    pairs, differing = 0, []
    for key, control in sorted(ran.items()):
        repeat = ran.get((*key[:3], CONTROL_REPEAT, control.seed))
        if control.mode == CONTROL and control.ok and repeat and repeat.ok:
            pairs += 1
            if found := differences(control, repeat):
                differing.append(upstream_evidence(_name(repeat.key), CONTROLS_DIFFER, found))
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
