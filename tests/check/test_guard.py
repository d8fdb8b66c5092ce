"""Which requests reach the server."""

import asyncio
import threading

import pytest
from aiohttp import web

from compatctl.backend.site import live

SAVE = {"query": "mutation Save { save } query Read { notes }"}
WRITES = {
    "post": ("POST", "/notes", {"json": {"text": "a"}}),
    "put": ("PUT", "/notes/1", {"data": b"\xff\x00"}),
    "patch": ("PATCH", "/notes/1", {"json": []}),
    "delete": ("DELETE", "/notes/1", {}),
    "an unusual method": ("MOVE", "/notes/1", {}),
    "beacon": ("POST", "/seen", {"data": "query", "headers": {"Sec-Fetch-Mode": "no-cors"}}),
    "mutation": ("POST", "/graphql", {"json": SAVE | {"operationName": "Save"}}),
    "mutation in a batch": ("POST", "/graphql", {"json": [{"query": "{ notes }"}, {"query": "mutation { a }"}]}),
    "mutation in an address": ("GET", "/graphql?query=mutation%7Ba%7D", {}),
    "a field named query": ("POST", "/searches", {"json": {"query": "{ a }", "title": "Mine"}}),
    "method in the address": ("GET", "/notes/1?_method=put", {}),
    "method in a header": ("GET", "/notes/1", {"headers": {"X-HTTP-Method-Override": "PUT"}}),
    "a read that deletes": ("GET", "/notes/1/remove", {}),
}
RISKY = ["/api/sign-out", "/orders/7/pay", "/me/change-password"]


@pytest.fixture
def server(serve):
    return serve({"*": {"from": "the server"}})


@pytest.fixture
def elsewhere(server, monkeypatch):
    """The same server, under a name that is not this machine's."""
    monkeypatch.setattr(live, "as_resolved", lambda _: "127.0.0.1")
    return server.address.replace("127.0.0.1", "shop.test")


@pytest.mark.parametrize(("method", "address", "given"), WRITES.values(), ids=WRITES)
async def test_a_write_of_the_crawl_is_noted_and_answered_alike_and_never_sent(checked, server, method, address, given):
    app = checked(server.address)
    for visit in (app.record, app.replay):
        async with visit(is_crawled=True) as page:
            await page.open()
            page.step()
            answer = await page.ask(method, address, **given)
        assert (answer.status, answer.data, page.unanswered) == (200, {}, [])
        assert page.held_back == [f"{method} {address.partition('?')[0]}"]
    assert server.asked == ["GET /"]


async def test_a_form_of_the_crawl_leaves_its_page_as_it_is(checked, server):
    async with checked(server.address).record(is_crawled=True) as page:
        await page.open()
        page.step()
        assert (await page.open("/notes", "POST", data={"text": "a"})).status == 204
    assert (server.writes, page.held_back) == ([], ["POST /notes"])


async def test_only_the_socket_messages_of_loading_and_queries_are_sent(checked, serve):
    got, has_closed = [], threading.Event()

    async def talk(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        try:
            async for message in socket:
                got.append(message.data)
                await socket.send_str("done")
        finally:
            has_closed.set()
        return socket

    query = '{"type": "subscribe", "payload": {"query": "subscription { notes }"}}'
    async with checked(serve({"/talk": talk}).address).record(is_crawled=True) as page:
        await page.open()
        async with page.socket("/talk") as socket:
            await socket.send_str("join")
            await socket.receive()
            page.step()
            await socket.send_str("rename")
            await socket.send_bytes(b"\xff")
            await socket.send_str(query)
            await socket.receive()
        await asyncio.to_thread(has_closed.wait)
    assert (got, page.held_back) == (["join", query], ["MESSAGE /talk"] * 2)


async def test_what_a_page_sends_while_it_loads_and_queries_go_through(checked, serve):
    server = serve({"/next": "<!doctype html>", "*": {}})
    async with checked(server.address).record(is_crawled=True) as page:
        await page.open()
        await page.ask("POST", "/visit")
        page.step(opens="/next")
        await page.open("/next")
        await page.ask("POST", "/rows")
        page.step()
        await page.ask("POST", "/graphql", json=SAVE | {"operationName": "Read"})
        await page.ask("PROPFIND", "/files")
    assert (server.asked[-1], page.held_back) == ("PROPFIND /files", [])
    assert server.writes[:3] == ["POST /visit", "POST /rows", "POST /graphql"]


async def test_a_page_that_an_action_opened_cannot_finish_that_action_while_it_loads(checked, serve):
    server = serve({"/next": "<!doctype html>", "*": {}})
    async with checked(server.address).record(is_crawled=True) as page:
        await page.open()
        await page.ask("POST", "/visit")
        page.step()
        await page.open("/next")
        await page.ask("POST", "/visit")
        await page.ask("POST", "/outbox")
    assert (server.writes, page.held_back) == (["POST /visit"] * 2, ["POST /outbox"])


async def test_the_steps_that_sign_in_write_and_the_crawl_after_them_does_not(checked, server):
    async with checked(server.address).record(is_crawled=True, login_steps=1) as page:
        await page.open()
        for address in ("/session", "/notes"):
            page.step()
            await page.ask("POST", address)
    assert (server.writes, page.held_back) == (["POST /session"], ["POST /notes"])


async def test_a_written_flow_writes_once_however_often_it_is_replayed(checked, server):
    app = checked(server.address)
    for visit in (app.record, app.replay, app.replay):
        async with visit() as page:
            page.step()
            assert (await page.ask("DELETE", "/notes/1")).data == {"from": "the server"}
    assert server.writes == ["DELETE /notes/1"]


@pytest.mark.parametrize(
    ("flags", "visit", "sent"),
    [
        ({"allow_writes": True}, "record", ["POST /notes"]),
        ({"reset": "true"}, "live", ["POST /notes", "DELETE /notes/1", "POST /rpc"]),
    ],
)
async def test_with_writes_allowed_the_worst_are_still_held_back(checked, server, flags, visit, sent):
    async with getattr(checked(server.address, **flags), visit)(is_crawled=True) as page:
        await page.open()
        page.step()
        await page.ask("POST", "/notes", json={"text": "delete the old ones, then pay"})
        await page.ask("DELETE", "/notes/1")
        await page.ask("POST", "/rpc", json={"action": "purgeNotes"})
        await page.ask("PUT", "/me", json={"newPassword": "other"})
        for address in RISKY:
            await page.ask("POST", address)
    assert server.writes == sent


async def test_a_flows_write_to_another_machine_needs_the_flag(checked, server, elsewhere):
    async with checked(elsewhere).record() as page:
        assert (await page.open()).status == 200
        await page.ask("POST", "/notes")
    assert (server.writes, "--allow-writes" in page.unanswered[0]) == ([], True)
    async with checked(elsewhere, allow_writes=True).record() as page:
        await page.ask("POST", "/notes")
    assert server.writes == ["POST /notes"]


async def test_reset_does_not_let_the_crawl_write_to_another_machine(checked, server, elsewhere):
    async with checked(elsewhere, reset="true").live(is_crawled=True) as page:
        await page.open()
        page.step()
        await page.ask("POST", "/notes")
    assert (server.writes, page.held_back) == ([], ["POST /notes"])
