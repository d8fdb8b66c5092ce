import asyncio

import pytest

from compatctl.assembly import open_session
from compatctl.browser.devtools import virtual_clock
from compatctl.engine.running import plan_from_options
from compatctl.judge.facts import is_sound
from compatctl.plan.spec import Order
from compatctl.plan.specs import spec_of
from compatctl.plan.trials import all_groups
from compatctl.trial.resources import Resources
from compatctl.trial.runner import TrialRunner
from compatctl.trial.visit import Instrument
from tests.trial.pages import events, run_page, trial


def test_a_request_that_a_timer_sends_is_answered_on_time_however_far_the_clock_jumps(tmp_path):
    script = """onClick(() => {
        const start = performance.now();
        const note = (name) => show(`${name} ${Math.round(performance.now() - start)}`);
        setTimeout(() => ask("soon").then(note), 7);
        setTimeout(() => ask("late").then(note), 3333);
    });"""
    ran = run_page(tmp_path, script)
    assert ran.code == 0, ran.output
    for mode in ("off", "off-repeat", "default"):
        assert trial(ran, mode)["screen"]["shown"] == ["soon 47", "late 3373"]
        assert events(trial(ran, mode), "request", "answer") == [
            (57, "any name=soon"),
            (97, "200 any name=soon"),
            (3383, "any name=late"),
            (3423, "200 any name=late"),
        ]


def test_answers_due_together_arrive_in_the_order_asked(tmp_path):
    ran = run_page(tmp_path, 'onClick(() => [..."abcdef"].forEach((name) => ask(name).then(show)));', "--seeds", 3)
    assert {"".join(record["screen"]["shown"]) for record in ran.trials} == {"abcdef"}


def test_requests_that_the_browser_queues_do_not_stop_the_clock(tmp_path):
    script = """onClick(async () => {
        show((await Promise.all([..."abcdefgh"].map((name) => ask(name)))).join(""));
        show((await Promise.all([ask("twin"), ask("twin")])).join());
        await fetch("/api/unread");
        show(await ask("last"));
    });"""
    ran = run_page(tmp_path, script)
    assert ran.code == 0, ran.output
    record = trial(ran, "off")
    assert record["screen"]["shown"] == ["abcdefgh", "twin,twin", "last"]
    assert [at for at, _ in events(record, "answer")] == [90] * 6 + [130] * 2 + [170, 210, 250, 290]


def test_going_offline_cuts_an_open_request(tmp_path):
    routes = {"slow": {"request": "GET /api/slow", "latency": [500, 500]}}
    script = 'onClick(() => ask("slow").then(() => show("answered"), () => show("failed")));'
    for clock in ("virtual", "real"):
        steps = [{"click": "button"}, {"offline": True, "after_ms": 200}]
        ran = run_page(tmp_path / clock, script, "--clock", clock, routes=routes, steps=steps)
        assert trial(ran, "off")["screen"]["shown"] == ["failed"]


THINKS_IN_A_WORKER = """
const code = `onmessage = () => { let sum = 0; for (let i = 0; i < 5e7; i++) sum = (sum + i) | 0; postMessage(sum); }`;
const worker = new Worker(URL.createObjectURL(new Blob([code])));
const show = (text) =>
  document.querySelector("ul").append(Object.assign(document.createElement("li"), {textContent: text}));
addEventListener("click", () => {
  const start = performance.now();
  worker.onmessage = () => show(`worker ${Math.round(performance.now() - start)}`);
  worker.postMessage(0);
  setTimeout(() => show("timer"), 5);
});
"""


def test_time_stands_still_while_a_worker_computes(tmp_path):
    ran = run_page(tmp_path, "", entry=THINKS_IN_A_WORKER)
    assert trial(ran, "default")["screen"]["shown"] == ["worker 0", "timer"]


@pytest.mark.slow
def test_a_workers_computing_can_be_charged_a_seeded_duration(tmp_path):
    ran = run_page(tmp_path, "", "--seeds", 2, entry=THINKS_IN_A_WORKER, worker_ms=[100, 900])
    durations = []
    for seed in (1, 2):
        attempts = [record for record in ran.trials if record["id"] == f"page/default/only/default/{seed}"]
        ((timer, worker),) = {tuple(record["screen"]["shown"]) for record in attempts}
        assert (timer, len(attempts)) == ("timer", 5)
        durations.append(int(worker.split()[1]))
        assert [at for at, _ in events(attempts[0], "worker")] == [50 + durations[-1]]
    assert all(100 <= duration <= 900 for duration in durations)
    assert durations[0] != durations[1]


def test_controls_that_differ_are_reported_by_their_first_differing_event(tmp_path):
    ran = run_page(tmp_path, 'onClick(() => ask("same").then(() => ask(crypto.randomUUID())));')
    assert (ran.code, ran.summary["determinism"]["identical"]) == (0, 0)
    first = ran.summary["determinism"]["differing"][0]["differences"][0]
    assert first["name"] == "schedule:request"
    assert first["control"].startswith("90 ms request any name=")


def test_a_trial_whose_page_fell_behind_our_time_is_no_evidence(monkeypatch):
    def half_spent(tab, microseconds, grant=virtual_clock._grant):
        return grant(tab, max(1, microseconds // 2))

    async def both(materials, spec):
        async with Resources(materials) as resources, TrialRunner(resources) as runner:
            usual = await runner.run(Order(spec=spec))
            monkeypatch.setattr(virtual_clock, "_grant", half_spent)
            return usual, await runner.run(Order(spec=spec))

    with open_session({"apps": ["plain-html"], "layers": ["fetch"], "scenarios": ["d"], "seeds": 1}) as session:
        plan = plan_from_options(session)
        spec = spec_of(plan, all_groups(plan)[0].trials[0])
        usual, behind = asyncio.run(both(session.build([spec.build]), spec))
    assert (usual.slip_ms, is_sound(usual)) == (0, True)
    assert (behind.ending, is_sound(behind)) == ("completed", False)


@pytest.mark.parametrize(
    ("reason", "ending"), [("net::ERR_NETWORK_CHANGED", "harness-error"), ("net::ERR_FAILED", "completed")]
)
def test_a_request_that_the_machine_dropped_is_no_evidence(reason, ending):
    """The browser's word of it is given here, since a real change of address would reach every other test."""

    class Drops(Instrument):
        async def before_steps(self, visit):
            visit.tab.traffic.on_event("Network.loadingFailed", {"requestId": "1", "errorText": reason})

    async def once(materials, spec):
        async with Resources(materials) as resources, TrialRunner(resources, {"drops": Drops}) as runner:
            return await runner.run(Order(spec=spec, instruments={"drops": {}}))

    with open_session({"apps": ["plain-html"], "layers": ["fetch"], "scenarios": ["d"], "seeds": 1}) as session:
        plan = plan_from_options(session)
        spec = spec_of(plan, all_groups(plan)[0].trials[0])
        assert asyncio.run(once(session.build([spec.build]), spec)).ending == ending
