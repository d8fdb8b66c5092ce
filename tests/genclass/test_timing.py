"""When the probe calls the runtime busy or too slow. The tests move the page's clock themselves."""

import asyncio

import pytest

from tests.genclass.site import SPY, SPYING, overtake

pytestmark = pytest.mark.asyncio(loop_scope="module")

TIMERS = """;
const timers = [];
globalThis.setTimeout = (run, ms) => timers.push({ run, at: time + ms });
globalThis.clearTimeout = (id) => { timers[id - 1].run = null };
globalThis.advance = async (ms) => {
  const end = time + ms;
  const next = () => timers.filter(({ run, at }) => run && at <= end).sort((a, b) => a.at - b.at)[0];
  for (let timer; (timer = next()); await new Promise(requestAnimationFrame)) {
    const { run } = timer;
    [time, timer.run] = [timer.at, null];
    run();
  }
  time = end;
}"""
WITHOUT_STATS = SPY % "delete api.runtime.decider"


async def slowed(visit, mode, delay_ms, before=SPYING, **config):
    return await visit(mode, {"standinDelayMs": delay_ms} | config, before=before + TIMERS)


async def advance(page, ms):
    await page.page.evaluate(f"advance({ms})")
    return await page.report()


async def is_busy(page):
    return await page.page.evaluate("__compatProbe.busy()")


async def fail(page, site, count=1):
    calls = page.page.evaluate(
        f"Promise.all(Array.from({{length: {count}}}, (_, n) => fetch('/api/' + n))).then(() => {{}})"
    )
    await asyncio.gather(calls, *(site.answer(f"GET /api/{number}", 500) for number in range(count)))


async def ask_about_a_stale_answer(page, site):
    await overtake(page, site)
    await page.until("api.runtime.inflight().length === 0")


async def test_decisions_that_only_queued_are_not_too_slow(visit, site):
    page = await slowed(visit, "heal", 200)
    await fail(page, site, 4)
    report = await advance(page, 800)
    assert (report.inference_ms, report.dropped, report.too_slow) == ((200, 400, 600, 800), 0, None)


async def test_an_action_that_was_lost_to_the_queue_is_too_slow(visit, site):
    page = await slowed(visit, "guard", 200)
    await fail(page, site)
    await ask_about_a_stale_answer(page, site)
    report = await advance(page, 400)
    assert (await page.shown(), report.actions) == (["ab", "a"], ())
    assert report.too_slow.startswith("an action was lost")


async def test_a_hold_that_is_answered_in_time_is_not_too_slow(visit, site):
    page = await slowed(visit, "guard", 200)
    await ask_about_a_stale_answer(page, site)
    report = await advance(page, 200)
    assert (len(report.actions), report.holds, report.dropped, report.too_slow) == (1, 1, 0, None)


@pytest.mark.parametrize("before", [SPYING, WITHOUT_STATS], ids=["with stats", "without"])
async def test_a_hold_that_runs_out_is_counted_though_it_leaves_no_event(visit, site, before):
    page = await slowed(visit, "guard", [100, 400], before)
    await ask_about_a_stale_answer(page, site)
    report = await advance(page, 400)
    assert (await page.shown(), await page.page.evaluate("api.runtime.audit()")) == (["ab", "a"], [])
    assert (report.decisions, report.holds, report.dropped) == (0, 1, 1)
    assert report.too_slow == "1 of its holds ran out before the model answered"


@pytest.mark.parametrize("before", [SPYING, WITHOUT_STATS], ids=["with stats", "without"])
async def test_a_background_decision_that_misses_its_deadline_is_dropped(visit, site, before):
    page = await slowed(visit, "heal", [100, 6000], before)
    await fail(page, site)
    report = await advance(page, 6000)
    assert (report.decisions, report.holds, report.too_slow) == (0, 0, "it dropped 1 of its decisions")


@pytest.mark.parametrize(("delay_ms", "too_slow"), [(770, False), (790, True)])
async def test_the_first_hold_is_predicted_from_the_time_per_token(visit, site, delay_ms, too_slow):
    page = await slowed(visit, "guard", [delay_ms, 100])
    assert await page.page.evaluate("api.runtime.status.latency.p50") < 300
    await fail(page, site)
    assert ((await advance(page, 100)).too_slow is not None) == too_slow


async def test_a_version_that_goes_by_the_warm_up_alone_is_not_held_to_the_prediction(visit):
    before_0_2_2 = SPY % "api.runtime.holdBudgetMs = () => 1.5 * api.runtime.status.latency.p50"
    assert (await (await slowed(visit, "guard", 900, before_0_2_2)).report()).too_slow is None


async def test_it_is_busy_in_observe_until_the_queue_is_empty(visit, site):
    page = await slowed(visit, "observe", 1000)
    await fail(page, site, 2)
    seen = [(await is_busy(page), (await advance(page, 1000)).decisions) for _ in range(3)]
    assert seen == [(True, 1), (True, 2), (False, 2)]


async def test_a_young_call_is_busy_and_one_that_stays_listed_is_not(visit):
    page = await slowed(visit, "guard", 0, standinBugs=["second-send"])
    await page.page.evaluate("new XMLHttpRequest().send()")
    assert await is_busy(page)
    await advance(page, 2000)
    assert (await page.page.evaluate("api.runtime.inflight().length"), await is_busy(page)) == (1, False)
