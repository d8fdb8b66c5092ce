"""One tab of each real browser, against servers that the test starts."""

import asyncio
import socket
from dataclasses import dataclass, field

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import async_playwright

from compatctl.backend.cdn import make_certificate
from compatctl.backend.proxy import RefusingProxy
from compatctl.browser.installed import find_browser
from compatctl.browser.playwright_tab import PlaywrightBrowser
from compatctl.browser.tab import FirstScripts, Unsupported

pytestmark = pytest.mark.asyncio(loop_scope="module")
CDN = "cdn.invalid"


@dataclass
class Scene:
    name: str
    tab: object = None
    bystander_port: int = 0
    bystander_visits: int = 0
    refused: list = field(default_factory=list)


async def answer(request):
    if request.path == "/":
        return web.Response(text='<!doctype html><link rel="icon" href="data:,">', content_type="text/html")
    headers = {"Access-Control-Allow-Origin": "*"}
    return web.Response(text=f"export default '{request.scheme}'", content_type="text/javascript", headers=headers)


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=["chromium", "firefox"])
async def scene(request):
    scene, certificate = Scene(request.param), make_certificate([CDN])

    def visited(_, writer):
        scene.bystander_visits += 1
        writer.close()

    bystander = await asyncio.start_server(visited, "127.0.0.1", 0)
    scene.bystander_port = bystander.sockets[0].getsockname()[1]
    runner = web.ServerRunner(web.Server(answer), shutdown_timeout=0.1)
    await runner.setup()
    plain, secure = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
    await web.SockSite(runner, plain).start()
    await web.SockSite(runner, secure, ssl_context=certificate.context).start()
    gate = RefusingProxy({f"{CDN}:443": secure.getsockname()[1]}.get, scene.refused.append)
    await gate.start()
    port = plain.getsockname()[1]
    async with async_playwright() as playwright:
        browser = PlaywrightBrowser(playwright, find_browser(scene.name), certificate.spki)
        await browser.start()
        scene.tab = await browser.new_tab(gate.port, f"<-loopback>,*.localhost:{port}")
        await scene.tab.prepare(f"http://b.app.localhost:{port}/", FirstScripts("window.prepared = true", "", ""), [])
        await scene.tab.open(f"http://b.app.localhost:{port}/")
        yield scene
        await scene.tab.close()
        await browser.stop()
    gate.stop()
    bystander.close()
    await runner.cleanup()


def outcome(promise):
    return f"{promise}.then(() => 'reached', () => 'failed')"


async def errors_after(tab, script):
    """Errors arrive in order, so the last one marks the end."""
    tab.log.errors.clear()
    await tab.evaluate(
        f"(async () => {{ {script}; await new Promise(r => setTimeout(r, 100)); console.error('end') }})()"
    )
    async with asyncio.timeout(30):
        while not any(error.message == "end" for error in tab.log.errors):
            await tab.evaluate("1")
    return [(error.kind, error.name, error.message) for error in tab.log.errors if error.message != "end"]


async def test_the_cdn_is_served_over_tls_to_the_page_and_its_workers(scene):
    assert await scene.tab.evaluate("window.prepared && isSecureContext")
    assert await scene.tab.evaluate(f"import('https://{CDN}/a.js').then(m => m.default)") == "https"
    source = f"import a from 'https://{CDN}/b.js'; postMessage(a)"
    worker = f'new Worker(URL.createObjectURL(new Blob(["{source}"], {{type: "text/javascript"}})), {{type: "module"}})'
    heard = await scene.tab.evaluate(
        f"new Promise(r => {{ const w = {worker}; w.onmessage = w.onerror = e => r(e.data) }})"
    )
    assert (heard, scene.tab.log.workers) == ("https", 1)


@pytest.mark.parametrize("start", ["http://127.0.0.1", "http://localhost", "http://a.localhost", "https://b.localhost"])
async def test_another_server_is_refused_and_recorded(scene, start):
    address = f"{start}:{scene.bystander_port}"
    assert await scene.tab.evaluate(outcome(f"fetch('{address}/', {{mode: 'no-cors'}})")) == "failed"
    assert scene.bystander_visits == 0
    assert any(address.partition("//")[2] in refused for refused in scene.refused)


async def test_the_browsers_own_requests_are_not_put_down_to_the_page(scene):
    assert [address for address in scene.refused if f":{scene.bystander_port}" not in address] == []


async def test_errors_are_logged_with_their_messages(scene):
    script = """console.error('said', 1); console.warn('no'); console.error(new RangeError('held'));
        console.error({code: 7}); console.assert(true, 'no');
        setTimeout(() => { throw new TypeError('thrown: twice') }); Promise.reject(new Error('rejected'))"""
    errors = await errors_after(scene.tab, script)
    said = [message for kind, _, message in errors if kind == "console"]
    assert len(said) == 3, errors
    for words in ("said 1", "RangeError: held", "code: 7"):
        assert any(words in message for message in said), errors
    uncaught = {(name, message) for kind, name, message in errors if kind == "uncaught"}
    assert uncaught == {("TypeError", "thrown: twice"), ("Error", "rejected")}


async def test_the_browsers_own_network_lines_are_not_errors(scene):
    address = f"127.0.0.1:{scene.bystander_port}"
    script = f"""await fetch('http://{address}/').catch(() => {{}});
        await new Promise(r => new WebSocket('ws://{address}/').onclose = r);
        await new Promise(r => {{ const s = new EventSource('http://{address}/'); s.onerror = () => r(s.close()) }})"""
    assert await errors_after(scene.tab, script) == []
    assert scene.bystander_visits == 0


async def test_an_answer_that_firefox_fails_to_read_as_xml_is_not_an_error(scene):
    script = """const request = new XMLHttpRequest();
        request.open('GET', URL.createObjectURL(new Blob(['untyped text'])));
        await new Promise(r => { request.onloadend = r; request.send() })"""
    assert await errors_after(scene.tab, script) == []


async def test_a_screenshot_does_not_depend_on_what_was_drawn_before(scene):
    """A speck crosses the checkboxes' rounded corners, so each is redrawn in part."""
    boxes = "<input type=checkbox checked style='width: 24px; height: 24px'>" * 3
    await scene.tab.evaluate("document.readyState === 'complete' || new Promise(r => onload = () => r(true))")
    await scene.tab.evaluate(f'void (document.body.innerHTML = "{boxes}")')
    before = await scene.tab.screenshot()
    await scene.tab.evaluate("""(async () => {
        const speck = document.body.appendChild(document.createElement('div'));
        for (const [down, box] of document.querySelectorAll('input').entries()) {
            const { left, top } = box.getBoundingClientRect();
            speck.style.cssText = `position: absolute; left: ${left - 4}px; top: ${top + down + 1}px;
                width: 32px; height: 1px; background: red`;
            await new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)));
        }
        speck.remove();
    })()""")
    assert await scene.tab.screenshot() == before


async def test_going_offline_and_back(scene):
    for offline, expected in ((True, "failed"), (False, "reached")):
        event = "offline" if offline else "online"
        await scene.tab.evaluate(f"void (window.heard = new Promise(r => addEventListener('{event}', () => r(1))))")
        await scene.tab.set_offline(offline)
        assert await scene.tab.evaluate("heard.then(() => navigator.onLine)") is not offline
        assert await scene.tab.evaluate(outcome("fetch('/x', {cache: 'no-store'})")) == expected


async def test_what_a_browser_cannot_do_is_unsupported(scene):
    with pytest.raises(Unsupported):
        await scene.tab.hide()
    if scene.name == "firefox":
        with pytest.raises(Unsupported):
            await scene.tab.command("Emulation.setCPUThrottlingRate", rate=4)
