"""What `compatctl check` does, step by step."""

from contextlib import ExitStack
from dataclasses import replace
from typing import get_args

from compatctl.appcheck.flows import FLOWS_FOLDER, as_scenario, flow_files, flow_name, flow_text, read_flow
from compatctl.appcheck.har import read_har
from compatctl.appcheck.options import CheckOptions, resolve_target
from compatctl.appcheck.recording import Preparation, row_of
from compatctl.appcheck.suite import list_tests
from compatctl.backend.site.commands import is_listening, run_reset, started
from compatctl.definitions.catalog import ScenarioSource
from compatctl.definitions.flow import Flow
from compatctl.definitions.subject import Subject
from compatctl.engine.against import with_other_version
from compatctl.engine.options import Options
from compatctl.engine.planning import load_definitions
from compatctl.engine.session import Session
from compatctl.engine.site_files import site_files
from compatctl.errors import UsageError, require_known
from compatctl.plan.plan import Selection
from compatctl.plan.selection import DEFAULT_TRIAL_TIMEOUT_S
from compatctl.plan.target import LOAD_FLOW, Target, is_loopback
from compatctl.records.summary import Summary
from compatctl.store.folder import SECRETS_FILE, RunFolder, default_folder, write_atomically
from compatctl.values import BrowserName, ClockName

PRESET = "check"
SUITE_TRIAL_TIMEOUT_S = 180


def check(session: Session, own: CheckOptions) -> tuple[Summary, BaseException | None]:
    """Also gives what cut it short."""
    options = session.options
    if options.out:
        RunFolder(options.out).require_unused()
    target, page = resolve_target(own, options)
    definitions = load_definitions(options.sources, options.fail_on)
    if own.base and not options.subject:
        definitions = replace(definitions, subject=None, known=definitions.known if options.known else ())
    target, flows = _with_flows(session, own, target, page)
    har, har_origins = read_har(own.har, target.own.origin) if own.har else (None, ())
    target = target.model_copy(update={"har_origins": tuple(sorted(set(har_origins) - set(target.origins)))})
    selection = _selection(options, own, definitions.definition, list(flows))
    site = site_files(target, session.scratch / SECRETS_FILE, options.reset)
    catalog = replace(definitions.catalog, scenarios=flows)
    plan = session.plan(replace(definitions, catalog=catalog, target=target, site=site), selection)
    with ExitStack() as running:
        _reach(running, own, target, options.reset)
        preparation = Preparation(session, plan, har)
        plan = preparation.finish(crawls=not (own.flow or own.playwright))
        plan = with_other_version(session, plan) if options.against else plan
        folder = RunFolder(options.out or default_folder(PRESET))
        with folder.claimed():
            folder.create(plan, session.prepared.subject.folder, None if target.is_live else preparation.recording)
            for name in preparation.crawled:
                write_atomically(
                    folder.path / FLOWS_FOLDER / f"{name}.yaml", flow_text(plan.scenarios[name].definition)
                )
            return session.run_plan(plan, folder)


def _with_flows(
    session: Session, own: CheckOptions, target: Target, page: str
) -> tuple[Target, dict[str, ScenarioSource]]:
    flows = {LOAD_FLOW: ScenarioSource(as_scenario(Flow(title="Loading the page", steps=()), page), {}, True)}
    for file in (file for given in own.flow for file in flow_files(given)):
        flows[flow_name(file.stem, flows)] = read_flow(file, page)
    tests = {}
    for test in list_tests(own.playwright, target.own.origin, session.scratch) if own.playwright else ():
        tests[name := flow_name(test.title, flows)] = test
        flow = Flow(title=f"{test.place} {test.title}", clock="real", steps=())
        flows[name] = ScenarioSource(as_scenario(flow, page), {}, True)
    return target.model_copy(update={"tests": tests}), flows


def _selection(options: Options, own: CheckOptions, subject: Subject, flows: list[str]) -> Selection:
    for mode in options.modes or ():
        require_known(mode, subject.modes, f"mode of {subject.name}", "--modes")
    browser, clock = options.browser or "chromium", options.clock or subject.clock or "virtual"
    require_known(browser, get_args(BrowserName), "browser", "--browser")
    require_known(clock, get_args(ClockName), "clock", "--clock")
    return Selection.model_validate(
        {
            "preset": PRESET,
            "rows": map(row_of, flows),
            "boot_rows": [row_of(LOAD_FLOW)] * options.runs_boot_checks,
            "modes": [mode for mode in subject.modes if mode in (options.modes or subject.modes)],
            "seed_start": own.seed,
            "seeds": 1,
            # A virtual trial may start over, which a live backend would notice.
            "clock": "real" if options.reset or browser != "chromium" else clock,
            "browser": browser,
            "trial_timeout_s": options.trial_timeout
            or (SUITE_TRIAL_TIMEOUT_S if own.playwright else DEFAULT_TRIAL_TIMEOUT_S),
            "clock_sample": False,
        }
    )


def _reach(running: ExitStack, own: CheckOptions, target: Target, reset: str | None) -> None:
    served = [side.origin for side in (target.own, target.base) if side and not side.folder_hash]
    if own.start:
        awaited = served[:1] or [each for each in target.origins if is_loopback(each)]
        if not awaited:
            raise UsageError("--start needs an address to wait for. Give the app's as TARGET, or a backend's --origin.")
        running.enter_context(started(own.start, awaited))
    for origin in () if own.har else (*served, *target.origins):
        if is_loopback(origin) and not is_listening(origin):
            raise UsageError(f"Nothing listens at {origin}. Start it, or give its command with --start.")
    if reset:
        run_reset(reset)
