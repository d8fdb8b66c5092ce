"""From the results of a run's groups to its summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from compatctl.definitions.subject import ActiveWhen, KnownDifference
from compatctl.judge.against import compared_with
from compatctl.judge.boot import traced_import
from compatctl.judge.causes import causes_of
from compatctl.judge.faults import Sighting
from compatctl.judge.known import covers
from compatctl.judge.network import network_runs
from compatctl.judge.packages import package_difference, package_results
from compatctl.judge.reach import reach_of, real_app
from compatctl.judge.results import GroupResult, PairResult
from compatctl.plan.plan import Plan
from compatctl.plan.target import Target
from compatctl.plan.trials import idle_networks
from compatctl.records import summary as stored
from compatctl.records.calls import GESTURE, Footprint
from compatctl.records.provenance import BuildRecord, PackageCheck
from compatctl.records.trial import CauseRecord
from compatctl.values import worst

MOST_DIFFERING_CONTROLS = 10
MOST_LISTED = 50


def summarise(plan: Plan, results: Sequence[GroupResult], builds: Sequence[BuildRecord]) -> stored.Summary:
    """`results` has one entry for each planned group, run or not, in the plan's order."""
    matrix = [result for result in results if result.group.kind == "matrix"]
    pairs = [pair for result in matrix for pair in result.pairs]
    boot_pairs = [pair for result in results if result.group.kind == "boot" for pair in result.pairs]
    by_cell: dict[str, list[PairResult]] = defaultdict(list)
    # A sample becomes a cell of its own only where the subject did something else on the real clock.
    samples = [pair for result in results if result.group.kind == "sample" for pair in result.pairs]
    failing = {pair.trial for pair in pairs if pair.resolution.verdict == "fail"}
    for pair in (
        *pairs,
        *(p for p in samples if p.resolution.differences and replace(p.trial, on_real_clock=False) not in failing),
    ):
        by_cell[pair.trial.cell].append(pair)
    cells = tuple(map(cell_of, by_cell.values()))
    by_check: dict[tuple[str, str | None], list[PairResult]] = defaultdict(list)
    for pair in boot_pairs:
        by_check[pair.trial.row.app, pair.trial.boot].append(pair)
    package_checks = next((build.package_checks for build in reversed(builds) if build.package_checks), ())
    boot = (*map(_boot_result, by_check.values()), *package_results(plan, package_checks))
    failed_checks = [c for c in package_checks if any((b.check, b.verdict) == (c.name, "fail") for b in boot)]
    is_whole = all(result.completed == len(result.group.trials) for result in results)
    spans = [result.span for result in results if result.span]
    differing = [evidence for result in matrix for evidence in result.differing_controls]
    control_pairs = sum(result.control_pairs for result in matrix)
    seen = {item for result in results for item in result.seen}
    builds = sorted(
        {(b.app, b.with_subject, b.with_empty_subject): b for b in builds}.values(),
        key=lambda b: (b.app, b.with_subject),
    )
    real_apps = tuple(
        real_app(plan, app, [r for r in results if r.group.row.app == app])
        for app in plan.targets
        if any(r.group.row.app == app for r in results)
    )
    searches = [record for each in results for record in each.traced]
    searches += traced_import(next((build.server_import for build in builds if build.server_import), None))
    return stored.Summary(
        verdict=worst(
            [*(c.verdict for c in cells), *(b.verdict for b in boot), "pass" if is_whole else "inconclusive"]
        ),
        subject=plan.subject_info,
        causes=_causes(
            plan, searches, [*(pair for own in by_cell.values() for pair in own), *boot_pairs], failed_checks
        ),
        fail_on=plan.fail_on,
        against=compared_with(plan.against, pairs + boot_pairs) if plan.against else None,
        clock=plan.selection.clock,
        trials=stored.TrialCounts(
            planned=sum(len(result.group.trials) for result in matrix),
            completed=sum(result.completed for result in matrix),
            reruns=sum(result.reruns for result in matrix),
            reused=sum(result.reused for result in results),
            cleared_faults=sum(pair.resolution.cleared_faults for pair in pairs),
        ),
        trial_seconds=round(max(end for _, end in spans) - min(start for start, _ in spans), 1) if spans else None,
        started=min((start for start, _ in spans), default=None),
        determinism=stored.Determinism(
            pairs=control_pairs,
            identical=control_pairs - len(differing),
            differing=tuple(differing[:MOST_DIFFERING_CONTROLS]),
        ),
        boot=boot,
        cells=cells,
        harness=f"compatctl {plan.compatctl}",
        plan=plan.id,
        rules=plan.rules,
        coverage=_coverage(plan, pairs + boot_pairs).model_copy(update=reach_of(real_apps, results)),
        shard=plan.shard,
        model=plan.model,
        browsers=_named(seen, "browser"),
        builders=tuple(dict.fromkeys(build.builder for build in builds)),
        versions={name: app.info.versions for name, app in plan.apps.items()},
        titles=_titles(plan),
        promises={mode: plan.subject.modes[mode].promise for mode in plan.selection.modes},
        subject_flags=(*plan.sources.flags, *("--fail-on", plan.fail_on) * (plan.fail_on != "edge")),
        check=_check(plan, plan.checked, matrix) if plan.checked else None,
        real_apps=real_apps,
        network=network_runs((pair.trial, pair.network) for pair in pairs if pair.network),
        build_failures=tuple(
            stored.BuildFailure(app=b.app, with_subject=b.with_subject, log=b.log) for b in builds if b.failure
        ),
        install_routes=tuple(plan.apps) if any(app.definition.install_route for app in plan.apps.values()) else (),
        package_checks=package_checks,
        clock_sample=_clock_sample(results),
        activity=_activity(plan, seen, has_compared=any(pair.both_completed for pair in pairs + boot_pairs)),
        footprint=_footprint(pairs),
        programs=sum(pair.programs for pair in pairs),
        gestures=tuple(sorted({m.removeprefix(GESTURE) for p in pairs for m in p.exercised if m.startswith(GESTURE)})),
        known=tuple(stored.KnownEntry(**entry.model_dump()) for entry in plan.known),
        outdated_known=tuple(
            stored.KnownEntry(**e.model_dump()) for e in plan.known if _is_outdated(e, pairs + boot_pairs)
        ),
        stale_known=tuple(stored.KnownEntry(**e.model_dump()) for e in plan.known if _is_stale(e, pairs + boot_pairs)),
    )


def _check(plan: Plan, target: Target, results: Sequence[GroupResult]) -> stored.CheckCommand:
    flows = {result.group.row.scenario for result in results}
    return stored.CheckCommand(
        target=target.own.given,
        base=target.base.given if target.base else None,
        backend="live" if target.is_live else "from a HAR file" if target.has_har else "recorded once and replayed",
        steps=sum(len(plan.scenarios[name].definition.steps) for name in flows),
        tests=len(flows & target.tests.keys()),
        masks=target.masks,
        command=target.command,
    )


def _causes(
    plan: Plan, searches: Sequence[CauseRecord], pairs: Sequence[PairResult], failed_checks: Sequence[PackageCheck]
) -> tuple[stored.Cause, ...]:
    sightings = [
        Sighting(
            found, impact, pair.trial.cell, pair.evidence.trial, plan.scenarios[pair.trial.row.scenario].definition
        )
        for pair in pairs
        if pair.evidence
        for found, impact in pair.findings
    ]
    sightings += [Sighting(package_difference(c), "app", f"{plan.package_app}/{c.name}", "") for c in failed_checks]
    return causes_of(sightings, searches, plan.fail_on, plan.targets.keys())


def _names(pair: PairResult) -> tuple[str, ...]:
    return tuple(sorted({found.name for found in pair.resolution.differences + pair.resolution.known}))


def _fingerprints(pairs: Sequence[PairResult]) -> dict[str, tuple[str, ...]] | None:
    by_name: dict[str, set[str]] = defaultdict(set)
    for found in (each for pair in pairs for each in (*pair.resolution.differences, *pair.resolution.known)):
        by_name[found.name].add(found.fingerprint)
    return {name: tuple(sorted(own)) for name, own in sorted(by_name.items())} or None


def cell_of(pairs: list[PairResult]) -> stored.Cell:
    trial = pairs[0].trial
    verdicts = Counter(pair.resolution.verdict for pair in pairs)
    verdict = worst(verdicts)
    judged = [pair for pair in pairs if pair.counts]
    has_endings = bool(judged) and pairs[0].has_oracle
    seeds = {
        p.trial.seed: stored.SeedResult(
            verdict=p.resolution.verdict, differences=_names(p), fingerprints=_fingerprints([p])
        )
        for p in pairs
    }
    known = {found.name for pair in pairs for found in pair.resolution.known}
    telling = [pair for pair in pairs if pair.evidence and pair.resolution.verdict == verdict]
    return stored.Cell(
        id=trial.cell,
        **trial.row.model_dump(),
        mode=trial.mode,
        axes=dict(trial.axes) | ({"clock": "real"} if trial.on_real_clock else {}),
        verdict=verdict,
        runs=len(pairs),
        pairs=stored.PairCounts.model_validate(verdicts),
        control_buggy=sum(bool(pair.control_wrong) for pair in judged) if has_endings else None,
        subject_buggy=sum(bool(pair.subject_wrong) for pair in judged) if has_endings else None,
        actions=None,
        findings=None,
        differences=tuple(sorted({name for seed in seeds.values() for name in seed.differences})),
        known=tuple(sorted(known - {found.name for pair in pairs for found in pair.resolution.differences})),
        judged=len(judged),
        introduced=sum(pair.introduced_bug for pair in pairs),
        not_measured=verdict == "inconclusive" and all(pair.resolution.not_measured for pair in telling),
        unmeasured_checks=tuple(sorted({name for pair in pairs for name in pair.unmeasured_checks})),
        evidence=telling[0].evidence if telling else None,
        seeds=seeds,
    )


def _boot_result(modes: Sequence[PairResult]) -> stored.BootResult:
    pair = next(each for each in modes if each.resolution.verdict == worst(mode.resolution.verdict for mode in modes))
    resolution = pair.resolution
    shown = resolution.differences or resolution.known
    reason = resolution.reason or ("a known difference" if shown else "")
    if shown:
        reason = f"{shown[0].subject} ({reason})" if resolution.verdict != "fail" else shown[0].subject
    app, check = pair.trial.row.app, pair.trial.boot or ""
    return stored.BootResult(
        app=app,
        check=check,
        verdict=resolution.verdict,
        reason=reason,
        differences=tuple(sorted({name for each in modes for name in _names(each)})),
        fingerprints=_fingerprints(modes),
        evidence=pair.evidence,
    )


def _idle_networks(plan: Plan, pairs: Sequence[PairResult]) -> Iterator[str]:
    rows = dict.fromkeys(pair.trial.row for pair in pairs if not pair.trial.boot) if plan.selection.networks else ()
    by_networks: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        if idle := idle_networks(plan, row):
            names = "a bad network" if idle == plan.selection.networks else " or ".join(sorted(idle))
            by_networks[names][row.scenario] = None
    yield from (f"{names} in {', '.join(own)}, with no call to disturb" for names, own in by_networks.items())


def _not_measured(plan: Plan) -> Iterator[str]:
    if plan.selection.clock == "real":
        yield "how late the page responds (the real clock does not tell)"
    if plan.selection.rows and not plan.selection.boot_rows:
        yield "first and second visits (no boot check was run)"
    if plan.targets:
        yield "pages that no flow reaches"
    if any(each.writes.held_back for each in plan.recorded.values()):
        yield "what would have followed the writes that were held back"
    walls = (one.behind_sign_in for each in plan.recorded.values() for one in each.explorations.values())
    if wall := next(filter(None, walls), None):
        yield f"what is behind the sign-in at {wall}, which --login reaches"
    if plan.selection.browsers != {"chromium"}:
        yield "outside Chromium: closed shadow roots, gestures, going back, and late timers but in the boot check"


def _footprint(pairs: Sequence[PairResult]) -> Footprint | None:
    """Of every mode together."""
    found = {pair.footprint for pair in pairs if pair.footprint}
    return Footprint.of_all(found) if found else None


def _coverage(plan: Plan, pairs: Sequence[PairResult]) -> stored.Coverage:
    selection, counts = plan.selection, [pair.requests for pair in pairs if pair.requests and pair.trial.boot != "ssr"]
    requests = {name: sum(getattr(each, name) for each in counts) for name in stored.RequestCounts.model_fields}
    rows = (pair.trial.row for pair in pairs if not pair.trial.boot) if plan.targets else selection.rows
    scenarios = tuple(dict.fromkeys(row.scenario for row in rows))
    kept_real = tuple(name for name in scenarios if plan.scenarios[name].definition.clock == "real")
    footprint, exercised = _footprint(pairs), {member for pair in pairs for member in pair.exercised}
    patched = tuple(patch.name for patch in footprint.members if patch.can_be_called) if footprint else None
    return stored.Coverage(
        patched=patched,
        not_exercised=patched and tuple(name for name in patched if name not in exercised),
        declared_unsupported=plan.subject.unsupported,
        preset=selection.preset,
        is_narrowed=selection.is_narrowed,
        apps=len({row.app for row in selection.rows or selection.boot_rows}),
        layers=len({(row.app, row.layer) for row in selection.rows}),
        scenarios=scenarios,
        modes=selection.modes,
        seed_start=selection.seed_start,
        seeds=selection.seeds,
        axes={axis: tuple(values) for axis, values in selection.axes.items()},
        model_host=selection.model_host,
        covers_reference=selection.covers_reference,
        real_clock_scenarios=kept_real if selection.clock == "virtual" else (),
        moved_to_real_clock=sum(pair.moved_to_real_clock for pair in pairs),
        requests=stored.RequestCounts(**requests) if counts else None,
        not_measured=(*_not_measured(plan), *_idle_networks(plan, pairs)),
    )


def _titles(plan: Plan) -> dict[str, str]:
    titles = {f"scenario:{name}": scenario.definition.title for name, scenario in plan.scenarios.items()}
    for name, app in plan.apps.items():
        titles |= {name: app.definition.title} | {f"{name}/{key}": layer.title for key, layer in app.layers.items()}
    return {key: title for key, title in titles.items() if title}


def _clock_sample(results: Sequence[GroupResult]) -> stored.ClockSample | None:
    samples = [result for result in results if result.group.kind == "sample"]
    if not samples:
        return None
    wanted = {replace(result.group.trials[-1], on_real_clock=False).id: result for result in samples}
    virtual = {trial: ending for result in results for trial, ending in result.endings.items() if trial in wanted}
    compared = [
        stored.ClockDisagreement(trial=trial, virtual=virtual[trial], real=real)
        for trial, sample in wanted.items()
        if (real := _on_real_clock(sample, results))
        if trial in virtual and "harness-error" not in (real, virtual[trial])
    ]
    disagreements = tuple(both for both in compared if both.virtual != both.real)
    agreed = len(compared) - len(disagreements)
    return stored.ClockSample(planned=len(samples), compared=len(compared), agreed=agreed, disagreements=disagreements)


def _on_real_clock(sample: GroupResult, results: Sequence[GroupResult]) -> str | None:
    """How the sampled trial ended, and what was held against it there alone."""
    trial, ending = (
        replace(sample.group.trials[-1], on_real_clock=False),
        sample.endings.get(sample.group.trials[-1].id),
    )
    accused = sorted({name for pair in sample.pairs for name in pair.resolution.names})
    if accused and not any(
        pair.trial == trial and pair.resolution.names for result in results for pair in result.pairs
    ):
        return f"{ending}, with {', '.join(accused)}"
    return ending


def _named(seen: set[tuple[str, str]], kind: str) -> tuple[str, ...]:
    return tuple(sorted(name for of_kind, name in seen if of_kind == kind)[:MOST_LISTED])


def _activity(plan: Plan, seen: set[tuple[str, str]], *, has_compared: bool) -> stored.SubjectActivity:
    is_quiet = not any(kind in ("replaced", "collector", "refused", "header") for kind, _ in seen)
    is_watched = plan.subject.active_when not in (None, ActiveWhen()) or plan.subject.probe or not plan.has_subject
    return stored.SubjectActivity(
        replaced=_named(seen, "replaced"),
        added_headers=_named(seen, "header"),
        added_nodes=_named(seen, "node"),
        added_storage=_named(seen, "storage"),
        refused=_named(seen, "refused"),
        collector_apps=_named(seen, "collector"),
        none_seen=has_compared and is_quiet and not is_watched,
    )


def _is_stale(entry: KnownDifference, pairs: Sequence[PairResult]) -> bool:
    matching = [pair for pair in pairs if fnmatchcase(pair.trial.cell, entry.cells)]
    could_show = any(pair.both_completed and pair.resolution.verdict != "inconclusive" for pair in matching)
    return could_show and not any(covers(entry, p.trial.cell, found) for p in matching for found in p.resolution.known)


def _is_outdated(entry: KnownDifference, pairs: Sequence[PairResult]) -> bool:
    failed = (each for each in pairs if each.resolution.verdict == "fail" and fnmatchcase(each.trial.cell, entry.cells))
    return any(entry.difference in each.resolution.names or not each.resolution.known for each in failed)
