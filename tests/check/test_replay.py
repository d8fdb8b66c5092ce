"""Which recorded answer a call gets."""

import asyncio
from itertools import count

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.backend.site.messages import Asked
from compatctl.backend.site.player import Player
from compatctl.records.recording import Exchange, Part, Recording


@pytest.fixture
def server(serve):
    numbers = count(1)

    async def numbered(request):
        body = await request.json() if request.can_read_body else {}
        return {"nth": next(numbers)} | ({"id": body["id"]} if "id" in body else {})

    return serve({"*": numbered})


@pytest.fixture
def replayed(checked, server):
    """Records some calls, and gives the answers to others, with the misses. The server is gone by then."""

    async def make(page, calls):
        asked = ((each, None) if isinstance(each, str) else each for each in calls)
        return [await page.ask("POST" if body else "GET", address, json=body) for address, body in asked]

    async def replay(recorded, asked):
        app = checked(server.address)
        async with app.record() as page:
            await make(page, recorded)
        async with app.replay(reaches_server=False) as page:
            answers = await make(page, asked)
        assert [dict(each.query) for each in page.calls] == [queries_of(each) for each in asked]
        return [each.data if each.status == 200 else None for each in answers], page.unanswered

    return replay


def queries_of(call):
    """A call is noted as it was made, however loosely it was matched, so that the judge sees any difference."""
    query = (call if isinstance(call, str) else call[0]).partition("?")[2]
    return dict(pair.split("=") for pair in query.split("&") if pair)


@pytest.mark.parametrize(
    "asked",
    [
        ["/rows?size=10&tab=done", "/rows?size=10&tab=open"],
        ["/rows?tab=done&size=10&trace=x", "/rows?trace=y&tab=open&size=10"],
        ["/rows?tab=done", "/rows?tab=open"],
    ],
    ids=["reordered", "added", "dropped"],
)
async def test_reads_are_told_apart_by_their_parameters_in_any_order(replayed, asked):
    recorded = ["/rows?tab=open&size=10", "/rows?tab=done&size=10"]
    assert await replayed(recorded, asked) == ([{"nth": 2}, {"nth": 1}], [])


async def test_polls_that_differ_only_in_a_short_token_are_answered_in_their_order(replayed):
    recorded = ["/poll?t=PkQzXwa", "/poll?t=Pk3zXwb", "/poll?t=Pkazxwc"]
    asked = ["/poll?t=Pm7aBcd", "/poll?t=PmQaBce", "/poll?t=Pm7aBcf"]
    assert await replayed(recorded, asked) == ([{"nth": 1}, {"nth": 2}, {"nth": 3}], [])


async def test_a_read_with_another_word_of_the_same_length_is_a_miss(replayed):
    answers, misses = await replayed(["/rows?sort=byTitle"], ["/rows?sort=byPrice"])
    assert (answers, len(misses)) == ([None], 1)


async def test_writes_that_overtake_each_other_get_their_own_answers_and_counters(replayed):
    recorded = [("/rpc", {"id": 1, "method": "add"}), ("/rpc", {"id": 2, "method": "move"})]
    asked = [("/rpc", {"method": "move", "id": 1}), ("/rpc", {"method": "add", "id": 7})]
    assert await replayed(recorded, asked) == ([{"nth": 2, "id": 1}, {"nth": 1, "id": 7}], [])


async def test_an_id_that_the_page_made_up_is_renamed_in_later_calls_and_answers(replayed):
    def calls(made_up):
        return [("/notes", {"id": made_up}), f"/notes/{made_up}"]

    answers = [{"nth": 1, "id": "9c41e7aa02"}, {"nth": 2}]
    assert await replayed(calls("3f2b8d10c4"), calls("9c41e7aa02")) == (answers, [])


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("/rows?tab=mine", "the nearest recorded call is GET /rows, but the parameter tab is another"),
        ("/rows/2?tab=open", "the nearest recorded call is GET /rows/1, but its path is another"),
        (("/graphql", {"query": "{ users }"}), "call is POST /graphql, but the field query is another"),
        ("/something/else/again", "nothing like it was recorded"),
    ],
)
async def test_a_miss_names_the_nearest_call_and_the_field(replayed, asked, told):
    recorded = ["/rows?tab=open", "/rows/1?tab=open", ("/graphql", {"query": "{ notes }"})]
    answers, (miss,) = await replayed(recorded, [asked])
    assert (answers, told in miss, "mine" in miss) == ([None], True, False), miss


async def test_a_write_that_was_not_recorded_is_not_sent(checked, server):
    app = checked(server.address)
    async with app.record() as page:
        await page.ask("POST", "/notes")
    async with app.replay() as page:
        await page.ask("POST", "/other")
    assert (server.writes, "it was not recorded" in page.unanswered[0]) == (["POST /notes"], True)


async def test_a_binary_reply_repeats_the_id_that_this_visit_made_up(checked, serve):
    async def echo(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            await socket.send_bytes(b"done " + message.data)
        return socket

    app = checked(serve({"/talk": echo}).address)
    for visit, made_up in ((app.record, b"\xff\x00 run 4f9a11c2"), (app.replay, b"\xff\x00 run 77b0e3d5")):
        async with visit() as page, page.socket("/talk") as socket:
            await socket.send_bytes(made_up)
            assert await socket.receive_bytes() == b"done " + made_up


async def test_a_sockets_replies_repeat_the_counters_of_this_visit(checked, serve):
    async def talk(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            await socket.send_json({"id": message.json()["id"], "result": message.json()["method"]})
        return socket

    app = checked(serve({"/talk": talk}).address)
    for visit, first in ((app.record, 1), (app.replay, 2)):
        async with visit() as page, page.socket("/talk") as socket:
            for number, method in enumerate(("open", "list", "save"), first):
                await socket.send_json({"id": number, "method": method})
                assert await socket.receive_json() == {"id": number, "result": method}


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.booleans(), max_size=12))
def test_a_read_gets_the_answer_that_followed_the_same_writes(is_write):
    exchanges = [
        Exchange(method="POST" if writes else "GET", address="/n", after_writes=sum(is_write[:at]), status=200)
        for at, writes in enumerate(is_write)
    ]
    player = Player(Recording(origin="o", flows={"flow": exchanges}), "flow", "o")
    assert all(player.find(Asked(each.method, "/n")) is each for each in exchanges)
    assert player.find(Asked("DELETE", "/n")) is None


def test_a_poll_that_comes_sooner_does_not_tell_of_a_later_write():
    def poll(content, **when):
        return Exchange(method="GET", address="/changed", content=content, **when)

    own = [Exchange(method="PUT", address="/entry", step=2), poll("after", step=2, after_writes=1)]
    player = Player(Recording(origin="", flows={"load": [poll("before", step=1)], "flow": own}), "flow", "")
    player.begin_step(1)
    assert player.find(Asked("GET", "/changed", "")).content == "before"
    player.begin_step(2)
    player.find(Asked("PUT", "/entry", ""))
    assert player.find(Asked("GET", "/changed", "")).content == "after"


async def test_a_reply_waits_for_its_question_although_its_step_has_passed():
    socket = Exchange(method="SOCKET", address="/", parts=[Part(content="reply", step=1, after_messages=1)])
    player, asked = Player(Recording(origin="", flows={"flow": [socket]}), "flow", ""), []
    looked = asyncio.Event()

    def is_asked_for(part):
        looked.set()
        return bool(asked)

    player.begin_step(2)
    reply = asyncio.ensure_future(anext(player.parts(socket, is_asked_for)))
    await asyncio.wait([reply, asyncio.ensure_future(looked.wait())], return_when=asyncio.FIRST_COMPLETED)
    assert not (reply.done() or player.parts_due)
    asked.append("question")
    player.advance()
    assert (await reply).content == "reply"


@pytest.mark.parametrize(("after_writes", "is_found"), [(0, True), (1, False)])
def test_a_read_that_only_another_flow_made_is_answered_if_no_write_came_before_it(after_writes, is_found):
    origin = "http://app.test"
    read = Exchange(method="GET", address=f"{origin}/mail/lunch", status=200, step=3, after_writes=after_writes)
    player = Player(Recording(origin=origin, flows={"load": [], "main": [read]}), "load", origin)
    assert (player.find(Asked("GET", read.address, "")) is read) == is_found
    assert player.find(Asked("GET", f"{origin}/mail/dinner", "")) is None


def player_of(*exchanges):
    return Player(Recording(origin="http://app", flows={"flow": list(exchanges)}), "flow", "http://app")


def test_a_page_load_gets_no_answer_that_a_script_got_at_another_address():
    player = player_of(Exchange(method="GET", address="/folder/?tree=", purpose="empty", status=200))
    assert player.find(Asked("GET", "/folder/", "", "document")) is None
    assert player.find(Asked("GET", "/folder/", "", "empty"))


def test_a_read_that_comes_after_a_write_which_it_was_recorded_before_is_a_guess():
    read, write = Asked("GET", "/notes", "", "empty"), Asked("POST", "/notes", "Tea", "empty")
    player = player_of(*(Exchange(method=each.method, address="/notes", body=each.body) for each in (read, write)))
    assert not player.is_a_guess(player.find(read), read)
    player.find(write)
    assert player.is_a_guess(player.find(read), read)
