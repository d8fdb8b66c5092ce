"""What real servers send gets to the page, while it is recorded and when it is replayed."""

import gzip
from urllib.parse import urlsplit

import aiohttp
import brotli
import pytest
from aiohttp import web

from compatctl.backend.site.commands import is_listening
from tests.support import write_files


async def answers(app, method="GET", address="/file", **given):
    found = []
    for visit in (app.record, app.replay):
        async with visit() as page:
            found.append(await page.ask(method, address, **given))
        assert page.unanswered == []
    return found


async def test_long_headers_pass_both_ways(checked, serve):
    link, cookie = "</a.js>; rel=modulepreload, " * 1000 + "</b.js>", "chunk=" + "c" * 30_000
    server = serve({"/file": lambda request: web.Response(text=request.headers["Cookie"], headers={"Link": link})})
    for answer in await answers(checked(server.address), headers={"Cookie": cookie}):
        assert (answer.headers["Link"], answer.body.decode()) == (link, cookie)


async def test_a_header_may_be_latin_1(checked, serve):
    def download(request):
        head = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Disposition: attachment; filename=größe.csv\r\n\r\n"
        request.transport.write(f"{head}ok".encode("latin-1"))
        request.transport.close()
        return web.Response()

    for answer in await answers(checked(serve({"/file": download}).address)):
        assert (answer.headers["Content-Disposition"], answer.body) == ("attachment; filename=größe.csv", b"ok")


@pytest.mark.parametrize(
    ("purpose", "body", "kind"), [("document", "<!DOCTYPE html><p>Hi", "text/html"), ("style", "p { top: 0 }", "")]
)
async def test_an_answer_without_a_type_does_not_become_a_download(checked, serve, purpose, body, kind):
    def untyped(request):
        request.transport.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        request.transport.close()
        return web.Response()

    for answer in await answers(checked(serve({"/file": untyped}).address), purpose=purpose):
        assert answer.headers["Content-Type"] == kind


@pytest.mark.parametrize(("encoding", "compress"), [("br", brotli.compress), ("gzip", gzip.compress)])
async def test_a_host_of_compressed_files_is_understood(checked, serve, encoding, compress):
    def file(request):
        return web.Response(
            body=compress(request.headers["Accept-Encoding"].encode()), headers={"Content-Encoding": encoding}
        )

    assert [each.body for each in await answers(checked(serve({"/file": file}).address))] == [b"identity"] * 2


async def test_an_answer_that_cannot_be_read_is_not_taken_for_an_absent_server(checked, serve):
    server = serve({"/file": lambda _: web.Response(body=b"plain text", headers={"Content-Encoding": "gzip"})})
    async with checked(server.address).record() as page:
        await page.ask("GET", "/file")
    assert ("gzip" in page.unanswered[0], "is it running" in page.unanswered[0]) == (True, False)


async def test_head_keeps_its_length(checked, serve):
    app = checked(serve({"/file": lambda _: web.Response(body=b"x" * 1234)}).address)
    assert [each.headers["Content-Length"] for each in await answers(app, "HEAD")] == ["1234"] * 2


async def test_a_name_under_localhost_is_this_machine(checked, serve):
    address = serve({"/file": lambda request: request.host}).address.replace("127.0.0.1", "admin.shop.localhost")
    assert is_listening(address)
    assert [each.body.decode() for each in await answers(checked(address))] == [urlsplit(address).netloc] * 2


async def test_a_socket_is_closed_with_the_servers_code_and_reason(checked, serve):
    async def expire(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.receive()
        await socket.close(code=4408, message=b"too late")
        return socket

    server = serve({"/talk": expire})
    app = checked(server.address)
    for visit in (app.live, app.record, app.replay):
        async with visit() as page, page.socket("/talk") as socket:
            await socket.send_str("hello")
            assert tuple(await socket.receive()) == (aiohttp.WSMsgType.CLOSE, 4408, "too late")
    assert server.asked == ["GET /talk"] * 2


async def test_a_folder_is_served_on_the_site_of_its_backend(checked, serve, tmp_path):
    backend = serve({"/me": {"name": "Ada"}}).address
    write_files(tmp_path, {"dist/index.html": "<h1>Shop</h1>"})
    async with checked("dist", origin=[backend]).record() as page:
        assert (await page.open()).body == b"<h1>Shop</h1>"
        assert (await page.ask("GET", f"{backend}/me")).data == {"name": "Ada"}
    assert (urlsplit(page.site.origin).hostname, page.site.origin == backend) == ("127.0.0.1", False)
    allowed = "http://shop.localhost:5173"
    assert checked("dist", origin=[backend], page_origin=allowed).target.own.origin == allowed


@pytest.mark.parametrize(
    ("address", "purpose"), [("/texts/de.json", "empty"), ("/texts/de", "empty"), ("/chunk", "script")]
)
async def test_a_file_that_the_new_build_lacks_is_not_taken_from_the_base(checked, serve, address, purpose):
    old, new = serve({address: {"hello": "Hallo"}, "/rows": ["old"]}), serve({"/rows": ["new"]})
    app, seen = checked(new.address, base=old.address), []
    for visit in (app.record, app.replay):
        async with visit() as page:
            seen.append(((await page.ask("GET", address, purpose)).status, (await page.ask("GET", "/rows")).data))
    assert seen == [(200, ["old"]), (404, ["old"])]


@pytest.mark.parametrize("method", ["GET", "PUT"])
async def test_a_script_can_read_an_answers_etag(checked, serve, method):
    server = serve({"/file": lambda request: web.json_response({}, headers={"ETag": '"7"'})})
    for answer in await answers(checked(server.address), method):
        assert (answer.headers["ETag"], answer.headers["Cache-Control"]) == ('"7"', "no-store")
