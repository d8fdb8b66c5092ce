"""The harness's lab, and its port in emitted tests, which must answer alike."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.backend.lab import MOST_BYTES, MOST_REQUESTS_PER_CHANNEL, Lab, describe_body
from compatctl.builders.local import LocalBuilder
from compatctl.builders.node import host_environment
from compatctl.builders.registry import fetch_package
from compatctl.replay import bundle

PAGE = "http://b1.app.localhost:8000"


@pytest.fixture
async def own_client():
    lab = Lab()
    app = web.Application()
    app.router.add_route("*", "/lab/{rest:.*}", lab.handle)
    async with TestClient(TestServer(app)) as client:
        yield client
        await lab.close()


@pytest.fixture(scope="module")
def standalone_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standalone")
    shutil.copytree(bundle.STANDALONE, folder, dirs_exist_ok=True)
    shutil.copytree(fetch_package(f"ws@{bundle.WS_VERSION}", LocalBuilder()), folder / "node_modules/ws")
    (folder / "recording.json").write_text("{}")
    return shutil.copy(Path(__file__).with_name("serve-standalone-lab.cjs"), folder)


@pytest.fixture(params=["own", "standalone"])
async def client(request, own_client, standalone_server):
    if request.param == "own":
        yield own_client
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", standalone_server], env=host_environment(), **pipes) as server:
        async with aiohttp.ClientSession(f"http://127.0.0.1:{int(server.stdout.readline())}") as session:
            yield session


async def ask(client, path):
    return await (await client.get(path)).json()


def multipart(boundary, data):
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="f"; filename="a.bin"\r\n\r\n'
    return head.encode() + data + f"\r\n--{boundary}--\r\n".encode()


async def test_echo_tells_what_arrived(client):
    answer = await client.put("/lab/echo/a?q=a+b&flag", data=b"\x00\xff", headers=[("X-Lab", "1"), ("X-Lab", "2")])
    echo = await answer.json()
    assert (echo["method"], echo["query"], echo["body"]) == ("PUT", "q=a+b&flag", {"hex": "00ff"})
    assert echo["headers"]["x-lab"] == "1, 2"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.binary(max_size=400))
def test_a_part_is_described_by_its_bytes_whatever_the_boundary(data):
    for boundary in ("first-boundary", "second-boundary"):
        described = describe_body(f"multipart/form-data; boundary={boundary}", multipart(boundary, data))
        assert [part["body"] for part in described["parts"]] == [describe_body("", data)]


@pytest.mark.parametrize("boundary", ["one", "two"])
async def test_a_form_is_read_only_under_its_own_boundary(client, boundary):
    headers = {"Content-Type": "multipart/form-data; boundary=one"}
    answer = await client.post("/lab/echo/a", data=multipart(boundary, b"data"), headers=headers)
    body = (await answer.json())["body"]
    if boundary == "one":
        assert body["parts"] == [{"name": "f", "filename": "a.bin", "type": "text/plain", "body": "data"}]
    else:
        assert "unreadable" in body


@pytest.mark.parametrize("status", [200, 204, 500])
async def test_an_empty_reply_can_have_no_type(client, status):
    answer = await client.get(f"/lab/reply/a?status={status}&type=")
    assert (answer.status, answer.headers.get("Content-Type")) == (status, None)


async def test_reply_is_as_asked(client):
    answer = await client.get("/lab/reply/a?status=404&reason=Gone&text=ab&repeat=2&gzip=1&header=x-a:1&header=x-a:2")
    assert (answer.status, answer.reason, await answer.text()) == (404, "Gone", "abab")
    assert answer.headers.getall("x-a") == ["1", "2"]


async def test_seen_waits_for_the_request(client):
    waiting = asyncio.create_task(ask(client, "/lab/seen/a?count=2"))
    for text in ("one", "two"):
        await client.post("/lab/echo/a", data=text)
    assert [request["body"] for request in await waiting] == ["one", "two"]


async def test_a_stream_goes_on_only_when_ordered(client):
    stream = await client.get("/lab/stream/a?text=first")
    assert await stream.content.readexactly(5) == b"first"
    for text in ("second", "end"):
        await client.get(f"/lab/order/a?text={text}")
    assert await stream.read() == b"second"


async def test_hung_up_tells_an_open_stream_from_a_closed_one(client):
    stream = await client.get("/lab/stream/a?text=first")
    assert await ask(client, "/lab/hung-up/a") is False
    stream.close()
    assert await ask(client, "/lab/hung-up/a") is True


async def test_a_cut_stream_does_not_end_cleanly(client):
    stream = await client.get("/lab/stream/a?text=first")
    await client.get("/lab/order/a?text=cut")
    with pytest.raises(aiohttp.ClientPayloadError):
        await stream.read()


async def test_reset_ends_what_is_open(client):
    stream = await client.get("/lab/stream/a?text=first")
    await client.get("/lab/reset")
    assert await stream.read() == b"first"


async def test_a_socket_echoes_and_records_the_close_code(client):
    socket = await client.ws_connect("/lab/socket/a", protocols=["other", "lab.v2"])
    await socket.send_bytes(b"\xff")
    assert (socket.protocol, await socket.receive_bytes()) == ("lab.v2", b"\xff")
    await socket.close(code=4001, message=b"done")
    assert (await ask(client, "/lab/seen/a?count=2"))[1] == {"code": 4001, "reason": "done"}


@pytest.mark.parametrize(
    ("policy", "origin", "allowed"),
    [("strict", PAGE, PAGE), ("strict", "http://example.test", None), ("any", PAGE, "*"), ("none", PAGE, None)],
)
async def test_a_preflight_allows_only_its_list(client, policy, origin, allowed):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "traceparent",
    }
    answer = await client.options(f"/lab/echo/a?cors={policy}", headers=headers)
    assert answer.headers.get("Access-Control-Allow-Origin") == allowed
    assert answer.headers["Access-Control-Allow-Headers"] == "authorization, content-type, x-lab-allowed"
    assert await ask(client, "/lab/seen/a?count=0") == []


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/lab/nothing/a", 404),
        ("/lab/echo/", 404),
        ("/lab/reply/a?status=99", 400),
        ("/lab/reply/a?hex=zz", 400),
        (f"/lab/reply/a?text=ab&repeat={MOST_BYTES}", 400),
        ("/lab/reply/a?header=a:1%0D%0Ab:2", 400),
        ("/lab/reply/a?reason=a%0D%0Ab", 400),
        ("/lab/order/a", 400),
    ],
)
async def test_bad_requests_are_refused(own_client, path, status):
    assert (await own_client.get(path)).status == status


async def test_what_is_kept_is_bounded(own_client):
    async def too_much():
        yield bytes(MOST_BYTES + 1)

    assert (await own_client.post("/lab/echo/large", data=too_much())).status == 413
    statuses = [(await own_client.get("/lab/echo/a")).status for _ in range(MOST_REQUESTS_PER_CHANNEL + 1)]
    assert statuses == [200] * MOST_REQUESTS_PER_CHANNEL + [429]
