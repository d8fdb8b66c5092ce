"""The clock and the backend that a spec asks for."""

from urllib.parse import urlsplit

from compatctl.backend.api import Api
from compatctl.backend.server import Backend, Handler, is_collector_call
from compatctl.backend.transports import Transports, is_api_call
from compatctl.browser.clock import RealClock, TrialClock
from compatctl.browser.devtools.stops import KnownTimers
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.traffic import PageRequest
from compatctl.browser.devtools.virtual_clock import Pace, VirtualClock
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import Tab
from compatctl.builders.materials import Materials
from compatctl.plan.latencies import Latencies, draw
from compatctl.plan.spec import TrialSpec


def make_clock(spec: TrialSpec, tab: Tab, origin: str, timers: KnownTimers) -> TrialClock:
    if spec.clock == "real":
        return RealClock(tab)
    assert isinstance(tab, DevtoolsTab)
    scenario, host, subject = spec.backend.scenario, urlsplit(origin).netloc, spec.subject and spec.subject.definition
    collector = subject.collector.path if subject and subject.collector else None

    def is_the_apps(request: PageRequest) -> bool:
        return request.host == host and not is_collector_call(collector, urlsplit(request.wire.target).path)

    def is_call(request: PageRequest) -> bool:
        return is_the_apps(request) and is_api_call(scenario, request.wire.method, request.wire.target)

    bounds = subject.worker_ms if subject else None
    pace = Pace(scenario.least_latency_ms, timers, bounds and (lambda nth: draw(bounds, spec.seed, "worker", nth)))
    return VirtualClock(tab, pace, is_call, is_the_apps)


def make_backend(spec: TrialSpec, clock: TrialClock, app: Handler, materials: Materials) -> Backend:
    scripted, scenario = spec.backend, spec.backend.scenario
    latencies = Latencies(scripted.name, scenario, spec.seed, scripted.delays)
    api = Api(scenario, latencies, clock, spec.conditions.slow_bodies_ms)
    if isinstance(clock, VirtualClock):
        clock.on_worker_message = lambda: api.log("worker", "a worker's message")
    transports = Transports(api, scripted.files[scenario.graphql] if scenario.graphql else None)
    backend = Backend(scenario, scripted.files, transports, app, csp=spec.csp, csp_everywhere=spec.csp_everywhere)
    if spec.subject and (collector := spec.subject.definition.collector):
        snapshot = materials.subjects[spec.subject.hash].snapshot
        backend.collector_path = collector.path
        backend.collector_replies = {path: snapshot / file for path, file in collector.replies.items()}
    return backend


def first_script(spec: TrialSpec, materials: Materials) -> str:
    """What runs before the page's own: the observer, then each subject's config and probe."""
    subject = spec.subject and spec.subject.definition
    options = {
        "root": spec.app.root,
        "screen": spec.backend.scenario.screen,
        "scriptTag": subject and subject.script_tag,
        "globalName": subject and subject.active_when and subject.active_when.global_name,
        "overlay": subject and subject.devtools and subject.devtools.selector,
    }
    parts = [script_call("observer", "observe", options)]
    for loaded in spec.subjects:
        parts.append(script_call("config", "configure", loaded.definition.config_global, loaded.config))
        if probe := loaded.definition.probe:
            source = (materials.subjects[loaded.hash].snapshot / probe).read_text(encoding="utf-8-sig")
            parts.append(f"(() => {{\n{source}\n}})()")
    return "if (window === top) {\n" + ";\n".join(parts) + "\n}"
