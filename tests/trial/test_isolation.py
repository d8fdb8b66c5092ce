import socket

import pytest

from tests.trial.pages import run_page, trial

LEAVES_TRACES = """
const found = {
  local: localStorage.length, session: sessionStorage.length, jar: document.cookie, name: window.name,
  history: history.length, caches: await caches.keys(),
  workers: (await navigator.serviceWorker.getRegistrations()).length,
  database: await new Promise((resolve) => {
    const opened = indexedDB.open("store");
    opened.onupgradeneeded = () => resolve("new");
    opened.onsuccess = () => resolve("old");
  }),
  files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()), online: navigator.onLine,
};
show(JSON.stringify(found));
localStorage.early = sessionStorage.early = window.name = "left";
document.cookie = "own=1"; document.cookie = "shared=1; domain=app.localhost";
history.pushState(null, "", "?again");
await caches.open("left");
await (await navigator.storage.getDirectory()).getFileHandle("left", {create: true});
await navigator.serviceWorker.register("/service.js");
addEventListener("pagehide", () => {
  localStorage.late = sessionStorage.late = window.name = "left";
  document.cookie = "late=1";
  navigator.sendBeacon("/api/late");
});
"""


@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_a_reused_tab_keeps_nothing_of_the_trial_before(tmp_path, clock):
    steps = [{"offline": True}] if clock == "real" else [{"click": "button"}]
    ran = run_page(tmp_path, LEAVES_TRACES, "--clock", clock, steps=steps, files={"service.js": ""})
    first_attempts = [record for record in ran.trials if record["attempt"] == 1]
    assert {record["ending"] for record in first_attempts} == {"completed"}
    assert len({record["origin"] for record in first_attempts}) == 3
    assert {text for record in first_attempts for text in record["screen"]["shown"]} == {
        '{"local":1,"session":1,"jar":"compatctl-choice=a%20b=c","name":"","history":2,"caches":[],"workers":0,"database":"new",'
        '"files":[],"online":true}'
    }
    assert [record.get("requests") for record in first_attempts] == [None] * len(first_attempts)


@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_a_page_reaches_nothing_but_the_harness(tmp_path, clock):
    with socket.create_server(("127.0.0.1", 0)) as bystander:
        bystander.setblocking(False)
        port = bystander.getsockname()[1]
        addresses = [f"http://{host}:{port}/" for host in ("127.0.0.1", "localhost", "other.localhost")]
        entry = f"""
            for (const address of {addresses})
              fetch(address, {{mode: "no-cors"}}).then(() => console.error("reached"), () => {{}});
            new WebSocket("ws://127.0.0.1:{port}/");
            new Worker(URL.createObjectURL(new Blob([`fetch("http://127.0.0.1:{port}/worker").catch(() => {{}})`])));
        """
        ran = run_page(tmp_path, "", "--clock", clock, entry=entry)
        with pytest.raises(BlockingIOError):
            bystander.accept()
    record = trial(ran, "default")
    assert set(record["refused"]) == {*addresses, f"127.0.0.1:{port}", f"http://127.0.0.1:{port}/worker"}
    assert "errors" not in record
    assert (ran.code, ran.cells["page/default/only/default"]["differences"]) == (1, ["request:outside"])


def test_neither_webrtc_nor_the_browser_itself_sends_anything(tmp_path):
    """A full Chromium, named by COMPATCTL_CHROMIUM, would also ask a server about the page's text field."""
    with socket.socket(type=socket.SOCK_DGRAM) as bystander:
        bystander.bind(("127.0.0.1", 0))
        bystander.setblocking(False)
        port = bystander.getsockname()[1]
        script = f"""
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{port}"}}]}});
            peer.createDataChannel("any");
            await new Promise((done) => ((peer.onicecandidate = done), peer.setLocalDescription()));
        """
        record = trial(run_page(tmp_path, script, "--clock", "real"), "off")
        with pytest.raises(BlockingIOError):
            bystander.recv(1)
    assert (record["ending"], record.get("refused")) == ("completed", None)


@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_input_is_trusted_and_the_pages_apis_stay_native(tmp_path, clock):
    script = """
        const seen = new Set();
        for (const type of ["mousedown", "click", "keydown", "input", "keyup"])
          addEventListener(type, (event) => seen.add(`${type} ${event.isTrusted}`));
        onClick(() => {
          show([...seen].sort().join());
          show(document.querySelector("input").value);
          const apis = [fetch, setTimeout, Date, WebSocket, performance.now];
          show(apis.every((api) => `${api}`.includes("[native code]")));
        });
    """
    steps = [{"type": "Aé 1x", "into": "input"}, {"press": "Backspace"}, {"click": "button"}]
    record = trial(run_page(tmp_path, script, "--clock", clock, steps=steps), "off")
    assert record["screen"]["shown"] == ["click true,input true,keydown true,keyup true,mousedown true", "Aé 1", "true"]
