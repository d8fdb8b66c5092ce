"""The adapter against the stand-in, one trap of GenClass's surface at a time."""

import pytest

from tests.genclass.site import SPY, SPYING, SUBJECT, overtake

pytestmark = pytest.mark.asyncio(loop_scope="module")

MODEL = SUBJECT.model.config
IS_NATIVE = "[WebSocket, EventSource, setTimeout].map((api) => String(api).includes('[native code]'))"


async def decided(page, count=1):
    await page.until(f"__compatProbe.report().decisions === {count}")
    return await page.report()


@pytest.mark.parametrize(("path", "has_global"), [("/bundled", False), ("/script-tag", True)])
async def test_the_probe_needs_no_global(visit, path, has_global):
    page = await visit("guard", path=path)
    report = await page.report()
    assert (report.state, report.mode, report.too_slow, page.workers) == ("ready", "guard", None, [])
    assert await page.page.evaluate("'GenClass' in window") == has_global
    assert await page.page.evaluate(IS_NATIVE) == [False] * 3


async def test_an_unknown_event_costs_only_its_own_reports(visit):
    lacks_check = "const { on } = api; api.on = (name, listener) => on(name === 'check' ? 'absent' : name, listener)"
    page = await visit(config={"visual": True} | SUBJECT.measures["flows"], before=SPY % lacks_check)
    assert await page.page.evaluate("(() => { try { api.on('check', () => {}) } catch { return true } })()")
    report = await page.report()
    assert (report.state, report.visual, report.flows) == ("ready", None, ())


async def test_an_exception_in_another_plugin_is_swallowed(visit):
    assert (await (await visit(before=SPY % "throw new Error('plugin')")).report()).state == "ready"


async def test_a_version_without_introspection_reports_null_not_zero(visit, site):
    keys = ["stores", "audit", "summary", "holdBudgetMs", "inflight", "explain", "checkNow", "decider"]
    page = await visit("guard", before=SPY % f"for (const key of {keys}) delete api.runtime[key]")
    await overtake(page, site)
    await page.page.evaluate("__compatProbe.checkNow()")
    report = await decided(page)
    assert [each.explanation for each in (*report.findings, *report.actions)] == [None, None]
    assert (report.state, report.stores, report.holds, report.dropped) == ("ready", None, None, None)
    assert await page.page.evaluate("__compatProbe.busy()") is False


async def test_an_executed_passive_decision_is_not_an_action(visit, site):
    page = await visit(before=SPYING)
    await overtake(page, site)
    report = await decided(page)
    decision = await page.page.evaluate("api.runtime.decisions()[0]")
    assert (decision["executed"], decision["action"], decision["ran"]) == (True, "discard", "deliver")
    assert report.actions == ()
    assert [(finding.diagnosis, finding.tier) for finding in report.findings] == [("stale", "likely")]


@pytest.mark.parametrize(
    ("config", "tiers"), [({}, ["possible"]), ({"detect": "possible"}, ["possible"]), ({"detect": "likely"}, [])]
)
async def test_a_possible_finding_counts_once_with_or_without_the_detect_event(visit, config, tiers):
    page = await visit(config=config)
    await page.page.evaluate("void [1, 2].map(() => fetch('/api/items'))")
    report = await page.report()
    assert ([finding.tier for finding in report.findings], report.config_held) == (tiers, True)


async def test_telemetry_and_visual_checks_are_off(visit):
    page = await visit(config={"telemetry": True})
    assert await page.page.evaluate("[GENCLASS_CONFIG.telemetry, GENCLASS_CONFIG.visual]") == [False, False]


@pytest.mark.parametrize(("profile", "held"), [("cautious", True), ("eager", True), (0.3, True), ("reckless", False)])
async def test_the_profile_is_read_back(visit, profile, held):
    assert (await (await visit(config={"aggressiveness": profile})).report()).config_held is held


async def test_the_reported_mode_is_the_effective_one(visit):
    assert (await (await visit("heal", path="/bundled?genclass=observe")).report()).mode == "observe"


@pytest.mark.parametrize("path", ["/bundled", "/script-tag"])
async def test_the_kill_switch_sets_up_no_plugin(visit, path):
    page = await visit("heal", MODEL, path=f"{path}?{SUBJECT.kill_switch.query}")
    assert ((await page.report()).state, page.workers) == ("off", [])
    assert await page.page.evaluate(IS_NATIVE) == [True] * 3


@pytest.mark.parametrize("path", ["/bundled", "/script-tag"])
async def test_the_overlay_loads_lazily(visit, path):
    page = await visit(config=SUBJECT.devtools.config, path=path)
    await page.page.wait_for_selector(SUBJECT.devtools.selector, state="attached")


async def test_a_failed_model_load_is_only_logged_as_info(visit):
    page = await visit(config={"model": {"baseUrl": f"{SUBJECT.model.url}/absent/"}})
    report = await page.report()
    assert report.state == "failed"
    assert "model.json answered 404" in report.reason
    assert [kind for kind, text in page.console if "Model unavailable" in text] == ["info"]


async def test_without_a_model_it_is_failed_not_starting_for_ever(visit):
    assert (await (await visit(config={"model": False})).report()).state == "failed"


@pytest.mark.parametrize(
    ("path", "model", "worker"),
    [
        ("/bundled", {}, True),
        # As with GenClass: its worker imports from the CDN, which the documented worker-src lacks.
        ("/script-tag", {}, False),
        ("/script-tag?cdn-workers", {}, True),
        ("/bundled", {"worker": False}, False),
        ("/bundled?no-workers", {}, False),
    ],
)
async def test_inference_runs_with_and_without_a_worker_under_the_csp(visit, site, path, model, worker):
    page = await visit("guard", {"model": MODEL["model"] | model, "policy": {"holdBudgetMs": 60_000}}, path=path)
    await overtake(page, site)
    report = await decided(page)
    assert (report.worker, report.holds, report.dropped, report.config_held) == (worker, 1, 0, True)
    assert [action.action for action in report.actions] == ["discard"]
    is_refused = path in ("/script-tag", "/bundled?no-workers")
    assert [text for kind, text in page.console if kind != "info" and not (is_refused and "worker-src" in text)] == []


async def test_without_its_workers_file_it_runs_on_the_main_thread(visit, site):
    site.has_worker = False
    report = await (await visit(config=MODEL)).report()
    assert (report.state, report.worker) == ("ready", False)


async def test_a_held_answer_is_missing_from_inflight_but_counts_as_busy(visit, site):
    # The test keeps back the evaluation, so the hold lasts until it lets go.
    hold = """; const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message) {
          if (message.type === 'evaluate') globalThis.release = () => post.call(this, message);
          else post.call(this, message);
        }"""
    page = await visit("guard", MODEL | {"policy": {"holdBudgetMs": 60_000}}, before=SPYING + hold)
    await overtake(page, site)
    await page.until("'release' in window")
    assert await page.page.evaluate("[api.runtime.inflight().length, __compatProbe.busy()]") == [0, True]
    assert await page.page.evaluate("time += 10_001, __compatProbe.busy()") is False
    await page.page.evaluate("release()")
    assert len((await decided(page)).actions) == 1


@pytest.mark.parametrize(("mode", "too_slow"), [("observe", False), ("guard", True)])
async def test_a_slow_model_silently_stops_acting(visit, site, mode, too_slow):
    page = await visit(mode, {"standinDelayMs": 900}, real_time=True)
    assert ((await page.report()).too_slow is not None) == too_slow
    await overtake(page, site)
    report = await decided(page)
    assert (await page.shown(), report.actions) == (["ab", "a"], ())
    assert ("an action was lost" in (report.too_slow or "")) == too_slow


async def test_dropped_decisions_make_it_too_slow(visit, site):
    page = await visit("guard", {"model": {"maxDecisionsPerMinute": 1}})
    for count in (1, 2):
        await page.page.click("#load")
        await site.answer("GET /api/items", 500)
        await page.until(f"shown.length === {count}")
    report = await page.report()
    assert (report.decisions, report.dropped, report.too_slow) == (1, 1, "it dropped 1 of its decisions")


async def test_an_action_keeps_its_explanation_without_the_apps_own_objects(visit, site):
    page = await visit("guard", before=SPY % "api.on('decide', (decision) => { decision.subjectRef = window })")
    await overtake(page, site)
    [action] = (await decided(page)).actions
    assert (action.explanation["action"]["id"], action.explanation["decision"]["diagnosis"]) == ("a1", "stale")


async def test_a_page_fix_is_read_at_the_end(visit):
    page = await visit("heal", SUBJECT.measures["visual"], before=SPY % "api.on('check', (c) => { api.check = c })")
    await page.page.evaluate("document.body.style.pointerEvents = 'none', api.runtime.checkNow()")
    assert [notice.fixed for notice in (await page.report()).visual] == [True]
    await page.page.evaluate("api.check.fix.applied = false")
    assert [notice.fixed for notice in (await page.report()).visual] == [False]


async def test_every_visual_kind_is_checked_on_two_cores(visit):
    two_cores = "; Object.defineProperty(navigator, 'hardwareConcurrency', {value: 2})"
    page = await visit(config=SUBJECT.measures["visual"], before=SPYING + two_cores)
    await page.page.evaluate("document.body.style.width = '150vw', api.runtime.checkNow()")
    assert [notice.target for notice in (await page.report()).visual] == ["html"]


async def test_a_stream_is_in_flight_only_until_it_opens(visit, site):
    page = await visit(before=SPYING)
    count = "api.runtime.inflight().length"
    await page.page.evaluate(f"void (new EventSource('/api/events').onopen = () => shown.push({count}))")
    assert await page.page.evaluate(count) == 1
    await site.answer("GET /api/events")
    await page.until("shown.length > 0")
    assert await page.shown() == [0]
