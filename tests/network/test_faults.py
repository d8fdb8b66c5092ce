"""What each backend does under a bad network, with no browser."""

import asyncio

import pytest
from aiohttp import web
from pydantic import ValidationError

from compatctl.backend.world import World
from compatctl.definitions.scenario import Scenario
from compatctl.definitions.step import Step
from compatctl.plan.network import Late, Schedule, networks_for, with_latencies
from tests.judge.made import scenario
from tests.network.planted import backend

TWO_CLICKS = Scenario(apps=("app",), steps=(Step(click="a"), Step(click="b")))


def staging(**case):
    route = {"request": "POST /api/items", "do": "append", "data": "items", "cases": [{"args": {}, **case}]}
    return Scenario.model_validate({"apps": ["app"], "state": {"items": []}, "routes": {"add": route}})


@pytest.mark.parametrize(
    ("case", "statuses", "stored"),
    [
        ({"lost_commit": True, "times": 1}, [502, 200], 2),
        ({"lost_commit": True, "fault": 504}, [504, 504], 2),
        ({"fault": 503, "times": 1}, [503, 200], 1),
        ({"fault": 500}, [500, 500], 0),
    ],
)
def test_a_scenario_file_stages_a_fault(case, statuses, stored):
    world = World(staging(**case))
    assert [world.answer("add", {"name": "Cup"}).status for _ in statuses] == statuses
    assert len(world.state["items"]) == stored


def test_a_fault_that_cannot_be_staged_is_refused():
    with pytest.raises(ValidationError, match="`times` goes with"):
        staging(times=1)
    read = {"request": "GET /api/items", "cases": [{"args": {}, "lost_commit": True}]}
    with pytest.raises(ValidationError, match="a route that writes"):
        Scenario.model_validate({"apps": ["app"], "routes": {"read": read}})


def test_a_network_is_planned_only_where_it_has_a_call_to_disturb():
    assert networks_for(scenario("a")) == ("slow", "reordered", "failing", "offline")
    assert "offline" not in networks_for(scenario("e"))
    assert networks_for(scenario("platform")) == ()


def test_a_slow_network_leaves_polls_alone():
    usual, slow = scenario("g").routes, with_latencies(scenario("g"), Schedule("slow", 1)).routes
    assert slow["detail"].latency[0] >= usual["detail"].latency[0] + 500
    assert slow["status"] == usual["status"]


@pytest.fixture
async def shop(serve, checked):
    """A recorded flow: it lists the items, and adds one in each of two steps."""
    server = serve(backend())
    app = checked(server.address)
    async with app.record(scenario=TWO_CLICKS) as page:
        await page.ask("GET", "/items")
        for name in ("Cup", "Pan"):
            page.step()
            await page.ask("POST", "/items", json=name)
            await page.ask("GET", "/items")
    yield app
    assert server.writes == ["POST /items"] * 2, "no bad network brings a write to the server again"


@pytest.mark.parametrize(("network", "status", "listed"), [("failing", 503, []), ("lost-commit", 502, ["Cup"])])
async def test_a_lost_commit_is_stored_and_a_failed_write_is_not(shop, network, status, listed):
    async with shop.replay(scenario=TWO_CLICKS, schedule=Schedule(network, 1)) as page:
        await page.ask("GET", "/items")
        page.step()
        assert (await page.ask("POST", "/items", json="Cup")).status == status
        assert (await page.ask("GET", "/items")).data == listed
        assert (await page.ask("POST", "/items", json="Cup")).status == 200
        assert (await page.ask("GET", "/items")).data == ["Cup"]
        assert [each.staged for each in page.calls if each.writes] == [network, None]


@pytest.mark.parametrize(("seed", "statuses"), [(1, {"Cup": 502, "Pan": 200}), (2, {"Cup": 200, "Pan": 502})])
@pytest.mark.parametrize("order", [("Cup", "Pan"), ("Pan", "Cup")])
async def test_the_seed_chooses_the_call_whenever_it_comes(shop, seed, statuses, order):
    async with shop.replay(scenario=TWO_CLICKS, schedule=Schedule("lost-commit", seed)) as page:
        page.step()
        assert {name: (await page.ask("POST", "/items", json=name)).status for name in order} == statuses


@pytest.mark.parametrize(("seed", "staged"), [(1, ["lost-commit", None]), (2, [None, "lost-commit"])])
async def test_a_call_that_asks_something_else_on_each_visit_is_known_by_its_path(shop, seed, staged):
    async with shop.replay(scenario=TWO_CLICKS, schedule=Schedule("lost-commit", seed)) as page:
        for draft in ("Cu", "Pa"):
            page.step()
            await page.ask("POST", "/items", json=draft)
        assert [each.staged for each in page.calls] == staged


async def test_a_stream_that_ended_at_once_is_not_the_call_that_fails(serve, checked):
    def events(_):
        return web.Response(text="data: 1\n\n", content_type="text/event-stream")

    app = checked(serve(backend() | {"/events": events}).address)
    async with app.record(scenario=TWO_CLICKS) as page:
        page.step()
        await page.ask("GET", "/events")
        await page.ask("GET", "/items")
    for seed in (1, 2):
        async with app.replay(scenario=TWO_CLICKS, schedule=Schedule("failing", seed)) as page:
            page.step()
            assert (await page.ask("GET", "/items")).status == 503


async def test_a_late_answer_tells_of_the_moment_of_its_call(shop):
    async with shop.replay(scenario=TWO_CLICKS, schedule=Schedule()) as page:
        await page.ask("GET", "/items")
        [first] = page.site.network.met
    async with shop.replay(scenario=TWO_CLICKS, schedule=Schedule(late=(Late(first.turn, 1),))) as page:
        late = asyncio.create_task(page.ask("GET", "/items"))
        while not page.calls or page.calls[0].status is None:
            await asyncio.sleep(0)
        page.step()
        await page.ask("POST", "/items", json="Cup")
        assert ((await page.ask("GET", "/items")).data, late.done()) == (["Cup"], False)
        page.site.network.catch_up()
        assert (await late).data == []
