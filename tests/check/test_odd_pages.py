"""What real pages do, and a check must get through."""

import pytest

from tests.check.support import last_text
from tests.support import write_files, write_subject

HOME = """<!doctype html><link rel="stylesheet" href="/shop/style.css"><a href="/shop/tabs.html">Tabs</a>
<img src="https://pictures.invalid/logo.png" alt="">"""
TABS = """<!doctype html><script src="/shop/tabs.js" defer></script>
<button>Open</button> <a href="/shop/prices.json">Prices</a>"""
OPENS_A_TAB = """document.querySelector("button").onclick = ({ target, timeStamp }) => {
  target.textContent = timeStamp > 0 ? "Opened" : "Before the page";
  history.pushState({}, "", "#open");
};"""
SPINS = """<!doctype html><button onclick="for (const end = Date.now() + 20; Date.now() < end;); this.append('!')">Go"""
CALLS_OUT = """<!doctype html><script src="https://maps.invalid/map.js"></script>
<button onclick="this.append('!')">Go</button>"""
DRAGS = """<!doctype html><div draggable="true">Card</div>
<div ondragover="event.preventDefault()" ondrop="this.append(' has it')" style="height: 80px">Done</div>"""
DRAGS_BY_POINTER = """<!doctype html><div style="cursor: grab" onpointerdown="window.held = this">Card</div>
<div onpointermove="if (event.buttons && window.held) this.append(held)" style="height: 80px">Done</div>"""
STOPS_DRAGS = """addEventListener("dragstart", (event) => event.preventDefault(), true);
addEventListener("pointermove", (event) => event.buttons && event.stopPropagation(), true);"""


def test_a_base_path_a_new_address_after_a_link_and_an_ending_that_is_no_page(check, tmp_path, harmless):
    flow = "steps: [click: a, click: button, wait_for: {text: Opened}, click: {text: Prices}]"
    files = {"index.html": HOME, "tabs.html": TABS, "tabs.js": OPENS_A_TAB, "style.css": "", "prices.json": "[1]"}
    write_files(tmp_path / "dist", files)
    ran = check("dist", "--subject", harmless, "--flow", write_files(tmp_path, {"flow.yaml": flow}) / "flow.yaml")
    assert ran.code == 0, ran.output
    assert {trial["clock"] for trial in ran.trials} == {"virtual"}
    assert ran.summary["real_apps"][0]["refused"] == ["pictures.invalid:443"]


@pytest.mark.slow
def test_a_page_that_spins_on_the_date_moves_to_the_real_clock(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": SPINS, "flow.yaml": "steps: [click: button]"})
    ran = check("dist", "--subject", harmless, "--flow", "flow.yaml")
    assert (ran.code, ran.summary["coverage"]["moved_to_real_clock"]) == (0, 1), ran.output
    assert "Go!" in last_text(ran.trials[-1])


@pytest.mark.slow
def test_a_refused_script_bars_a_pass_unless_its_host_is_blocked(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": CALLS_OUT, "flow.yaml": "steps: [click: button]"})
    flags = "dist", "--subject", harmless, "--flow", "flow.yaml"
    refused, blocked = check(*flags), check(*flags, "--block", "https://maps.invalid")
    assert (refused.code, "--block" in refused.output, blocked.code) == (3, True, 0), refused.output + blocked.output


@pytest.mark.slow
@pytest.mark.parametrize("page", [DRAGS, DRAGS_BY_POINTER], ids=["drag events", "pointer events"])
def test_the_crawl_drags(check, tmp_path, page):
    write_files(tmp_path, {"dist/index.html": page, "no-drags.js": STOPS_DRAGS})
    ran = check("dist", "--subject", "no-drags.js")
    assert (ran.code, "drag" in ran.summary["causes"][0]["examples"][0]["after"]) == (1, True), ran.output


@pytest.mark.slow
def test_the_crawl_calls_no_getter_of_a_custom_element(check, tmp_path, harmless):
    page = """<!doctype html><my-tool onclick="this.append('!')">Pen</my-tool><script>
    customElements.define("my-tool", class extends HTMLElement { get value() { return this.value; } });</script>"""
    write_files(tmp_path, {"dist/index.html": page})
    ran = check("dist", "--subject", harmless)
    assert (ran.code, ran.summary["coverage"]["controls"]["used"] > 0) == (0, True), ran.output


def test_a_poll_that_goes_on_after_the_last_step_belongs_to_the_ending(check, serve, tmp_path, harmless):
    page = """<!doctype html><button onclick="this.append('!'); setInterval(() => fetch('/news'), 3000)">Go"""
    write_files(tmp_path, {"flow.yaml": "steps: [click: button]"})
    ran = check(serve({"/": page, "/news": lambda _: []}).address, "--subject", harmless, "--flow", "flow.yaml")
    polls = {call["step"] for trial in ran.trials for call in trial["other_calls"] if call["path"] == "/news"}
    assert (ran.code, polls) == (0, {len(ran.trials[0]["steps"]) - 1}), ran.output


def test_what_the_time_limit_leaves_undecided_is_inconclusive(check, tmp_path, harmless):
    flows = {f"flows/{number}.yaml": "steps: [{click: button, times: 50, every_ms: 500}]" for number in range(9)}
    write_files(tmp_path, {"dist/index.html": CALLS_OUT, **flows})
    ran = check("dist", "--subject", harmless, "--flow", "flows", "--time-limit", 5)
    assert (ran.code, ran.summary["verdict"], "time limit" in ran.output) == (3, "inconclusive", True), ran.output


@pytest.mark.slow
def test_a_page_that_never_rests_is_read_as_soon_although_the_subject_was_busy(check, tmp_path):
    page = """<!doctype html><button>Go</button><p></p><script>
    document.querySelector("button").onclick = ({ timeStamp }) => setInterval(() => {
      const [ms, shown] = [performance.now() - timeStamp, document.querySelector("p")];
      shown.dataset.turn = shown.dataset.turn === "1" ? "2" : "1";
      shown.textContent = ms < 7000 ? "Working" : "Still working";
    }, 30);</script>"""
    probe = """let clicked = -Infinity;
    addEventListener("click", () => (clicked = performance.now()), true);
    const [state, busy] = [() => "ready", () => performance.now() < clicked + 3000];
    globalThis.__compatProbe = { state, busy, report: () => ({ state: state(), findings: [], actions: [] }) };"""
    write_files(tmp_path, {"dist/index.html": page, "flow.yaml": "steps: [click: button]", "busy/probe.js": probe})
    subject = write_subject(tmp_path / "busy", "window.busy = true;", probe="probe.js")
    ran = check("dist", "--subject", subject, "--flow", "flow.yaml", "--clock", "real")
    assert ran.code == 0, ran.output
