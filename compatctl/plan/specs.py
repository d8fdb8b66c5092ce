"""From a plan's named trials to their specs and comparisons."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import Literal

from compatctl.definitions.axes import IN_PAGE_MODEL, Overlay
from compatctl.definitions.base import merged
from compatctl.definitions.flows import LOGIN
from compatctl.definitions.step import Step
from compatctl.definitions.subject import CONTROL_REPEAT
from compatctl.plan.network import Schedule, with_latencies
from compatctl.plan.plan import Neighbour, Plan, Selection
from compatctl.plan.spec import DELAYS_MS, BuildSpec, Comparison, LoadedSubject, ScriptedBackend, SiteBackend, TrialSpec
from compatctl.plan.target import Recorded, RecordedFlow, Target
from compatctl.plan.trials import CSP_CHECKS, BootCheck, Group, Trial, is_for_the_crawl, network_of
from compatctl.values import ClockName, Promise

LINK_QUERY = "utm_source=mail&gclid=abc&from=a%20b%26c"
SECOND_CONTROL_LATER_MS = 1111
"""A subject takes time to load. So whatever shows the time that finely must be seen to vary between the controls."""
SECONDS_FOR_A_STEP, SECONDS_FOR_A_TEST = 4, 120
"""A real app's trial has this much more time for each, since it waits for the page to settle."""
_PLAIN = Overlay()
_VISITS: dict[BootCheck | None, Literal["usual", "first", "second"]] = {
    "boot": "first",
    "devtools": "first",
    "second-visit": "second",
}


def spec_of(plan: Plan, trial: Trial) -> TrialSpec:
    selection, subject, planned = plan.selection, plan.subject, plan.scenarios[trial.row.scenario]
    app, overlay = plan.apps[trial.row.app], _overlay(selection, trial)
    site = _site(plan, app.target, trial) if app.target else None
    backend = site or ScriptedBackend(name=trial.row.scenario, scenario=planned.definition, files=planned.files)
    if selection.networks and not trial.boot:
        schedule = Schedule(overlay.conditions.network, trial.seed)
        backend = backend.but(schedule=schedule, scenario=with_latencies(backend.scenario, schedule))
    scenario = backend.scenario
    browser = overlay.browser or selection.browser
    url = (scenario.url or app.definition.url).replace("{layer}", trial.row.layer)
    if trial.boot == "kill-switch" and subject.kill_switch:
        url = _with_query(url, subject.kill_switch.query)
    visit = _VISITS.get(trial.boot, "usual")
    if visit == "first" and not site:
        # An app that routes by fragment takes "#/" for none.
        url = _with_query(url, LINK_QUERY) + "#/" * ("#" not in url)
    csp = None
    if trial.boot in CSP_CHECKS and subject.csp:
        csp = (app.definition.entry.lower().endswith(".html") and subject.csp.script_tag_policy) or subject.csp.policy
    neighbour = _neighbour(plan.beside[overlay.beside.subject]) if overlay.beside else None
    return TrialSpec(
        name=trial,
        app=app.definition,
        app_hash=app.info.hash,
        subjects=() if trial.is_control or not plan.has_subject else (_loaded(plan, trial, overlay),),
        neighbour=neighbour,
        neighbour_loads_first=bool(overlay.beside and overlay.beside.loads_first),
        has_empty_subject=trial.mode == CONTROL_REPEAT and (plan.has_subject or not site),
        visit=visit,
        backend=backend,
        url=url.replace("{view}", scenario.view or ""),
        steps=scenario.steps,
        ends="acted" if scenario.generates_calls else "quiet",
        expects_upload=not scenario.generates_calls,
        awaits=subject.devtools.selector if trial.boot == "devtools" and subject.devtools else None,
        reads_server_html=trial.boot == "boot" and app.definition.server_rendered,
        csp=csp,
        csp_everywhere=trial.boot == "csp-all",
        conditions=overlay.conditions,
        clock="real" if site and _keeps_to_real_time(plan, site, trial) else _clock(plan, trial, overlay),
        browser=browser,
        driver="suite" if site and site.test else "devtools" if browser == "chromium" else "playwright",
        seed=trial.seed,
        patience_ms=_patience_ms(plan) if site else 0,
        is_probed=bool(site and subject.probe and _patience_ms(plan)),
        is_private=app.is_own or planned.is_own,
        warm_up_ms=max(subject.warm_up_ms, neighbour.definition.warm_up_ms if neighbour else 0),
        timeout_s=_timeout_s(selection, backend) * (2 if visit == "second" else 1),
    )


def _site(plan: Plan, target: Target, trial: Trial) -> SiteBackend:
    name, planned = trial.row.scenario, plan.scenarios[trial.row.scenario]
    recorded = plan.recorded.get(trial.row.app, Recorded()).flows.get(name, RecordedFlow(date_ms=0, random_seed=0))
    scenario, files, test = planned.definition, planned.files, target.tests.get(name)
    login_steps: tuple[Step, ...] = ()
    if target.has_login and not test and (login := plan.scenarios.get(target.prefix + LOGIN)):
        # A flow goes on from where the sign-in ends, unless it or the target names another page.
        page = plan.apps[trial.row.app].definition.url
        page_after = scenario.url or (
            page if login.definition.url and page not in ("/", login.definition.url) else None
        )
        login_steps = (*login.definition.steps, *([Step(goto=page_after)] if page_after else []))
        changes = {
            "url": login.definition.url,
            "steps": (*login_steps, *scenario.steps),
            "window": scenario.window or login.definition.window,
        }
        scenario, files = scenario.model_copy(update=changes), login.files | files
    return SiteBackend(
        kind="live" if target.is_live else "recorded",
        name=name,
        scenario=scenario,
        files=files,
        target=target.model_copy(update={"tests": {}, "command": ()}),
        side=target.base if target.base and trial.is_control else target.own,
        date_ms=recorded.date_ms + (SECOND_CONTROL_LATER_MS if trial.mode == CONTROL_REPEAT else 0),
        random_seed=recorded.random_seed,
        is_crawled=planned.is_crawled,
        backend_answers=recorded.backend_answers,
        login_steps=len(login_steps),
        test=test,
    )


def _patience_ms(plan: Plan) -> int:
    modes = (plan.subject.modes[name] for name in plan.selection.modes)
    return max((mode.delay_ms or DELAYS_MS[mode.promise] for mode in modes if mode.promise == "never-worse"), default=0)


def _keeps_to_real_time(plan: Plan, site: SiteBackend, trial: Trial) -> bool:
    """A virtual trial may start over, which a live backend would notice."""
    recorded = plan.recorded.get(trial.row.app, Recorded()).flows.get(site.name)
    return site.kind == "live" or bool(recorded and recorded.needs_real_clock)


def _timeout_s(selection: Selection, backend: ScriptedBackend | SiteBackend) -> float:
    if isinstance(backend, ScriptedBackend):
        return selection.trial_timeout_s
    return selection.trial_timeout_s + (
        SECONDS_FOR_A_TEST if backend.test else SECONDS_FOR_A_STEP * len(backend.scenario.steps)
    )


def _with_query(url: str, query: str) -> str:
    address, mark, fragment = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{query}{mark}{fragment}"


def _overlay(selection: Selection, trial: Trial) -> Overlay:
    """A measurement names its trials with axes of its own, which the selection does not have."""
    chosen = (selection.axes[axis][value] for axis, value in trial.axes if axis in selection.axes)
    return reduce(Overlay.with_overlay, chosen, _PLAIN)


def _clock(plan: Plan, trial: Trial, overlay: Overlay) -> ClockName:
    needs_real_clock = (
        plan.scenarios[trial.row.scenario].definition.clock == "real"
        or (overlay.browser or plan.selection.browser) != "chromium"
        or overlay.conditions.need_real_clock
        or trial.on_real_clock
        or plan.apps[trial.row.app].definition.is_dev_server
    )
    return "real" if needs_real_clock else plan.selection.clock


def comparisons_of(plan: Plan, group: Group) -> list[Comparison]:
    specs = {trial: spec_of(plan, trial) for trial in group.trials}
    app = plan.apps[group.row.app]
    comparisons = [
        Comparison(
            baselines=tuple(specs[control] for control in pair.controls),
            candidate=specs[pair.subject],
            promise=_promise(plan, pair.subject),
            boot_check=pair.subject.boot,
            known=plan.known,
            earlier=plan.against.differences if plan.against else (),
            fail_on=plan.fail_on,
            doubt=doubt_about(plan, group),
            may_be_wrong=group.row.scenario in app.layers[group.row.layer].latent_bugs
            or bool(network_of(plan.selection, pair.subject.axes)),
            delay_ms=_delay_ms(plan, pair.subject),
            clean=tuple(specs[each] for each in _on_a_clean_network(plan.selection, pair.controls)),
        )
        for pair in group.pairs
    ]
    if group.kind == "boot" and app.definition.server_rendered:
        comparisons.append(replace(comparisons[0], boot_check="ssr"))
    return comparisons


def _on_a_clean_network(selection: Selection, controls: Iterable[Trial]) -> list[Trial]:
    """The group has them, since each axis may also be left out."""
    return [
        replace(each, axes=tuple(both for both in each.axes if not network_of(selection, (both,))))
        for each in controls
        if network_of(selection, each.axes)
    ]


def doubt_about(plan: Plan, group: Group) -> str:
    recorded, name = plan.recorded.get(group.row.app, Recorded()), group.row.scenario
    if recorded.problem:
        return f"not measured: {recorded.problem}"
    found = recorded.explorations.get(group.seed)
    return found.doubt if found and (name in found.flows or is_for_the_crawl(plan, group)) else ""


def _promise(plan: Plan, trial: Trial) -> Promise:
    return "transparent" if trial.boot == "kill-switch" else plan.subject.modes[trial.mode].promise


def _delay_ms(plan: Plan, trial: Trial) -> int:
    own = plan.subject.modes[trial.mode].delay_ms
    return DELAYS_MS[_promise(plan, trial)] if own is None else own


def _loaded(plan: Plan, trial: Trial, overlay: Overlay) -> LoadedSubject:
    subject = plan.subject
    configs = (
        subject.model.config if plan.model and subject.model else {},
        subject.modes[trial.mode].config,
        overlay.config,
        subject.devtools.config if trial.boot == "devtools" and subject.devtools else {},
    )
    return LoadedSubject(
        hash=plan.subject_info.hash,
        definition=subject,
        config=reduce(merged, configs, subject.config),
        has_packages=bool(plan.subject_info.packages),
        config_varied=bool(overlay.config),
        model=plan.model.hash if plan.model else None,
        shares_model=_shares_model(plan, trial, overlay),
    )


def _shares_model(plan: Plan, trial: Trial, overlay: Overlay) -> bool:
    """Not where the load itself is under test, or where an axis changes how it is done."""
    is_plain = not (trial.boot or overlay.conditions.cold_start or IN_PAGE_MODEL in trial.axes)
    is_as_hosted = "model" not in overlay.config and (overlay.browser or plan.selection.browser) == "chromium"
    return plan.selection.model_host == "shared" and is_plain and is_as_hosted


def _neighbour(planned: Neighbour) -> LoadedSubject:
    """In its first mode."""
    config = merged(planned.definition.config, next(iter(planned.definition.modes.values())).config)
    return LoadedSubject(hash=planned.info.hash, definition=planned.definition, config=config)


def builds_of(plan: Plan, trials: Iterable[Trial]) -> list[BuildSpec]:
    one_of_each = {(trial.row.app, trial.mode, trial.axes): trial for trial in trials}
    return list(dict.fromkeys(spec_of(plan, trial).build for trial in one_of_each.values()))
