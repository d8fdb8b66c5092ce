"""The stand-in's own rules."""

import pytest

from tests.genclass.site import SUBJECT

pytestmark = pytest.mark.asyncio(loop_scope="module")

LAYERS = ["fetch", "request", "xhr"]


async def open_layer(visit, mode, layer):
    page = await visit(mode)
    await page.page.evaluate("(name) => { layer = name }", layer)
    return page


async def actions(page):
    return [action.action for action in (await page.report()).actions]


@pytest.mark.parametrize("layer", LAYERS)
async def test_guard_drops_a_stale_answer_until_the_caller_aborts(visit, site, layer):
    page = await open_layer(visit, "guard", layer)
    await page.page.type("#query", "ab")
    older = await site.arrival("GET /api/search?q=a")
    await site.answer("GET /api/search?q=ab")
    await page.until("shown.length === 1")
    older.set_result(200)
    await page.until("__compatProbe.report().actions.length === 1")
    await page.page.evaluate("aborter.abort()")
    assert await page.shown() == (["ab"] if layer == "fetch" else ["ab", "AbortError"])


async def test_guard_joins_identical_gets(visit, site):
    page = await visit("guard")
    await page.page.dblclick("#load")
    await site.answer("GET /api/items")
    await page.until("shown.length === 2")
    assert (await page.shown(), site.calls, await actions(page)) == (["item"] * 2, ["GET /api/items"], ["coalesce"])


@pytest.mark.parametrize("layer", LAYERS)
async def test_heal_blocks_a_twin_write(visit, site, layer):
    page = await open_layer(visit, "heal", layer)
    await page.page.dblclick("#create")
    await site.answer("POST /api/items")
    await page.until("shown.length === 1")
    assert (site.calls, await actions(page)) == (["POST /api/items"], ["block"])


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize(("mode", "between"), [("guard", "0"), ("heal", "time += 100"), ("heal", "body = '[]'")])
async def test_other_writes_go_through(visit, site, layer, mode, between):
    page = await open_layer(visit, mode, layer)
    await page.page.click("#create")
    await page.page.evaluate(between)
    await page.page.click("#create")
    for _ in range(2):
        await site.answer("POST /api/items")
    await page.until("shown.length === 2")
    assert await actions(page) == []


async def test_a_scripts_own_overlapping_calls_are_left_alone(visit, site):
    page = await visit("heal")
    await page.page.evaluate("void [1, 2].map(() => create.click())")
    for _ in range(2):
        await site.answer("POST /api/items")
    await page.until("shown.length === 2")
    assert await actions(page) == []


@pytest.mark.parametrize("layer", LAYERS)
async def test_a_failure_is_reported_and_delivered(visit, site, layer):
    page = await open_layer(visit, "heal", layer)
    await page.page.click("#load")
    await site.answer("GET /api/items", 500)
    await page.until("shown.length === 1")
    assert [(found.trigger, found.diagnosis) for found in (await page.report()).findings] == [("failure", "failing")]


async def test_replaced_functions_keep_their_name_length_and_members(visit):
    shape = """(realm) => [realm.fetch, realm.setTimeout, realm.XMLHttpRequest.prototype.open, realm.history.pushState,
        realm.localStorage.setItem, realm.WebSocket, realm.EventSource].map((api) =>
          [api.name, api.length, ...[api, api.prototype ?? {}].map((one) => Object.getOwnPropertyNames(one).sort())])"""
    page = (await visit("heal")).page
    untouched = "document.body.appendChild(document.createElement('iframe')).contentWindow"
    assert await page.evaluate(f"({shape})(window)") == await page.evaluate(f"({shape})({untouched})")


async def run_flow(page, site, skip=""):
    done = len(await page.shown()) + 1
    await page.page.evaluate("(step) => { skip = step }", skip)
    await page.page.click("#flow")
    if skip != "request":
        await site.answer("GET /api/first", 500 if skip == "response" else 200)
    if skip not in ("request", "response", "follow-up"):
        await site.answer("GET /api/second")
    await page.until(f"shown.length === {done}")


async def absences(page):
    await page.page.click("#other")  # the next click ends a flow
    return {notice.kind for notice in (await page.report()).flows}


# Ends a flow only at the next click, however slow the machine is.
NO_TIMERS = "globalThis.setTimeout = () => 0"


@pytest.mark.parametrize("kind", ["request", "follow-up", "write", "navigation", "response"])
async def test_an_absent_step_is_reported_after_eight_flows(visit, site, kind):
    page = await visit(config={"learn": {"expectations": True, "persist": False}}, before=NO_TIMERS)
    await page.page.evaluate("void __REDUX_DEVTOOLS_EXTENSION__.connect()")  # a write needs a store
    assert (await page.report()).blind_to == ()
    for _ in range(8):
        await run_flow(page, site)
    assert await absences(page) == set()
    await run_flow(page, site, skip=kind)
    implied = {"request": {"response", "follow-up"}, "response": {"follow-up"}}
    assert await absences(page) == {kind} | implied.get(kind, set())


async def test_flows_are_learned_over_three_sessions(visit, site):
    for session in range(3):
        page = await visit(config=SUBJECT.measures["flows"], before=NO_TIMERS)
        for flow in range(6 if session else 9):
            await run_flow(page, site, skip="follow-up" if (session, flow) == (0, 8) else "")
        assert await absences(page) == set()
    page = await visit(config=SUBJECT.measures["flows"], before=NO_TIMERS)
    await run_flow(page, site, skip="navigation")
    assert await absences(page) == {"navigation"}
