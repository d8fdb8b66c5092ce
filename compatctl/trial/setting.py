"""The clock and the backend that a spec asks for."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from compatctl.backend.api import Api
from compatctl.backend.server import Backend, Handler, is_collector_call
from compatctl.backend.site.front import SCRIPTS_PATH, Site
from compatctl.backend.transports import Transports, is_api_call
from compatctl.browser.clock import TrialClock
from compatctl.browser.devtools.stops import KnownTimers
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.traffic import PageRequest
from compatctl.browser.devtools.virtual_clock import Pace, VirtualClock
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import Cookie, FirstScripts, Tab
from compatctl.builders.addition import NEIGHBOUR_SCRIPT, SUBJECT_SCRIPT
from compatctl.builders.materials import Materials
from compatctl.definitions.base import merged
from compatctl.definitions.subject import ActiveWhen
from compatctl.plan.latencies import Latencies, draw
from compatctl.plan.network import STATUSES
from compatctl.plan.spec import SiteBackend, TrialSpec
from compatctl.records.page import STEP_STYLE
from compatctl.values import JsonObject

REAL_APP_STEP_MS = 200
RUN_OUT_STEP_MS = 1000


def virtual_clock(spec: TrialSpec, tab: Tab, origin: str, timers: KnownTimers) -> VirtualClock:
    """For a real-clock spec, one that only runs out the page's timers."""
    assert isinstance(tab, DevtoolsTab)
    scenario, host, subject = spec.backend.scenario, urlsplit(origin).netloc, spec.subject and spec.subject.definition
    collectors = [each.definition.collector.path for each in spec.libraries if each.definition.collector]

    def is_the_apps(request: PageRequest) -> bool:
        path = urlsplit(request.wire.target).path
        return (request.host == host or spec.site is not None) and not any(
            is_collector_call(each, path) for each in collectors
        )

    def is_call(request: PageRequest) -> bool:
        return (
            not spec.site and is_the_apps(request) and is_api_call(scenario, request.wire.method, request.wire.target)
        )

    bounds = subject.worker_ms if subject else None
    pace = Pace(scenario.least_latency_ms, timers, bounds and (lambda nth: draw(bounds, spec.seed, "worker", nth)))
    if spec.site:  # Its timers are too many to learn, and to it a late answer is only a slow network.
        pace = Pace(REAL_APP_STEP_MS, KnownTimers(careful_ms=VirtualClock.longest_ending_ms), None)
    if spec.clock == "real":
        pace = Pace(RUN_OUT_STEP_MS, KnownTimers(careful_ms=VirtualClock.longest_ending_ms), None, is_exact=False)
    return VirtualClock(tab, pace, is_call, is_the_apps)


def make_backend(spec: TrialSpec, clock: TrialClock, app: Handler, materials: Materials) -> Backend:
    scripted, scenario = spec.backend, spec.backend.scenario
    latencies = Latencies(scripted.name, scenario, spec.seed, scripted.delays)
    api = Api(scenario, latencies, clock, spec.conditions.slow_bodies_ms)
    if not spec.site and (network := spec.conditions.network):
        api.fault = next((each for each in STATUSES if each == network), None)
        api.is_disturbed = network in ("slow", "reordered")  # Those are in its routes' latencies.
    if isinstance(clock, VirtualClock):
        clock.on_worker_message = lambda: api.log("worker", "a worker's message")
    transports = Transports(api, scripted.files[scenario.graphql] if scenario.graphql else None)
    backend = Backend(scenario, scripted.files, transports, app, csp=spec.csp, csp_everywhere=spec.csp_everywhere)
    if spec.site:
        backend.site = Site(spec.site, materials.sites[spec.name.row.app], api, _library_scripts(spec, materials))
    backend.has_dev_server = spec.app.is_dev_server
    for library in spec.libraries:
        files = materials.subjects[library.hash]
        backend.public_files |= {path: files.public_file(name) for path, name in library.definition.public.items()}
        if collector := library.definition.collector:
            replies = {path: files.snapshot / file for path, file in collector.replies.items()}
            backend.collector_replies = {**backend.collector_replies, **replies}
            if library is spec.neighbour:
                backend.other_collector_path = collector.path
            else:
                backend.collector_path = collector.path
    return backend


def _library_scripts(spec: TrialSpec, materials: Materials) -> list[Path | str]:
    folder, scripts = materials.build(spec.build).folder, list[Path | str]()
    assert folder
    for key in spec.build.subjects:
        library = next((each for each in spec.libraries if each.hash == key), None)
        file = folder / (NEIGHBOUR_SCRIPT if library and library is spec.neighbour else SUBJECT_SCRIPT)
        scripts.append((library and library.definition.script_tag) or file)
    return scripts


def _seeding(spec: TrialSpec, site: SiteBackend, materials: Materials, browser_ms: float) -> str:
    collectors = [each.definition.collector.path for each in spec.libraries if each.definition.collector]
    others = [SCRIPTS_PATH, *(site.side.origin + path for path in collectors), *(m.url for m in materials.mounts)]
    has_one_build = site.target.base is None
    return script_call("seeded", "seedPage", site.random_seed, round(site.date_ms - browser_ms), others, has_one_build)


def first_scripts(
    spec: TrialSpec,
    materials: Materials,
    more: Iterable[str] = (),
    browser_ms: float = 0,
    before: str = "",
    signed_in: Any = None,
    in_every_frame: Iterable[str] = (),
) -> FirstScripts:
    """What runs before the page's own. In its realm: the watch on the subject, then each config and probe.

    `browser_ms` is the tab's own date, which a checked app's is set from.
    """
    subject = spec.subject and spec.subject.definition
    options = {
        "root": spec.app.root,
        "style": STEP_STYLE,
        "varying": spec.app.varying_attributes,
        "masks": spec.site.target.masks if spec.site else (),
        "screen": spec.backend.scenario.screen,
        "followsScreens": spec.has_timed_screens,
        "scriptTag": subject and subject.script_tag,
        "overlay": subject and subject.devtools and subject.devtools.selector,
    }
    script_tag = options["scriptTag"] if spec.site else None
    wanted = (subject and subject.active_when) or ActiveWhen()
    parts = [
        before,
        *([_seeding(spec, spec.site, materials, browser_ms)] if spec.site else []),
        script_call("subject", "watchSubject", wanted.global_name, wanted.replaces, spec.warm_up_ms, script_tag),
    ]
    runs_code = spec.backend.scenario.runs_code
    configs: dict[str, JsonObject] = {}
    for loaded in spec.libraries:
        config = merged(loaded.config, loaded.definition.config_for_checks) if runs_code else loaded.config
        name = loaded.definition.config_global  # Two libraries may share it.
        configs[name] = merged(configs.get(name, {}), config)
        parts.append(script_call("config", "configure", name, configs[name]))
        if loaded is not spec.neighbour and (probe := loaded.definition.probe):
            source = (materials.subjects[loaded.hash].snapshot / probe).read_text(encoding="utf-8-sig")
            parts.append(f"(() => {{\n{source}\n}})()")
    roles = materials.roles_script if spec.site or spec.backend.scenario.has_locators else ""
    scripts = (
        ";\n".join([*parts, *more]),
        f"{roles};\n" + script_call("observer", "observe", options),
        ";\n".join([script_call("storage", "plantWebStorage"), *_signing_in(spec, signed_in)]),
    )
    page, observer, once = (f"if (window === top) {{\n{script}\n}}" for script in scripts)
    return FirstScripts(";\n".join([page, *filter(None, in_every_frame)]), observer, once)


def earlier_cookies(origin: str) -> list[Cookie]:
    """As a returning user has them: one that scripts can read, and one that only the server can."""
    return [
        {"name": "compatctl-choice", "value": "a%20b=c", "url": origin, "expires": time.time() + 30 * 86400},
        {"name": "compatctl-session", "value": "earlier", "url": origin, "httpOnly": True},
    ]


def _signing_in(spec: TrialSpec, state: Any) -> list[str]:
    """A state that was saved at one address serves the app at another, such as its folder's."""
    origins = state["origins"] if state and spec.site else []
    own = [each for each in origins if spec.site and each["origin"] == spec.site.target.own.origin] or origins[:1]
    return [script_call("storage", "plantSignIn", each) for each in own]


def signed_in_cookies(state: Any) -> list[Cookie]:
    """Playwright writes -1 for a cookie that lasts until the browser closes."""
    kept = ("name", "value", "domain", "path", "httpOnly", "secure", "sameSite")
    return [
        {key: cookie[key] for key in kept if key in cookie}
        | ({"expires": cookie["expires"]} if cookie.get("expires", -1) > 0 else {})
        for cookie in (state["cookies"] if state else ())
    ]
