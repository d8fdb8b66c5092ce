"""Each axis's condition holds in the page, or its cell says that it was not measured."""

import pytest

from tests.faults.runs import cell_of, run_plain
from tests.support import write_files, write_subject

# Ready only for a caller that keeps asking, however slow the machine is.
SLOW_START = """let asked = 0;
const state = () => (++asked < 6 ? "starting" : "ready");
globalThis.__compatProbe = {state, busy: () => false, report: () => ({state: state()})};"""
# What it sees goes outside the app's root, where the record lists it and nothing compares it.
WITNESS = """const note = (id) => document.body.append(Object.assign(document.createElement("i"), {id}));
addEventListener("click", () => note(`${document.visibilityState}-${globalThis.__compatProbe?.state() ?? "ready"}`));
const send = fetch;
globalThis.fetch = async (...call) => {
  const response = await send(...call);
  const headersAt = performance.now();
  void response.clone().text().then(() => performance.now() - headersAt > 100 && note("slow-body"));
  return response;
};"""


def witnessed(ran, mode):
    """The notes of the attempt that passed."""
    cell = cell_of(ran, "c", mode)
    assert cell["verdict"] == "pass", cell["evidence"]
    return set([trial for trial in ran.trials if trial["id"] == f"{cell['id']}/1"][-1]["outside_root"])


def on_axis(tmp_path, axis, *words, **keys):
    subject = write_subject(tmp_path / "witness", WITNESS, **keys)
    return run_plain(tmp_path / "run", "--subject", subject, "--scenarios", "c", "--axis", axis, *words)


def assert_not_measured(cell, reason):
    assert (cell["verdict"], cell["not_measured"]) == ("inconclusive", True)
    assert cell["evidence"]["reason"] == f"not measured: {reason}"


@pytest.mark.parametrize("clock", ["virtual", "real"])
def test_the_tab_is_hidden_and_bodies_are_slow(tmp_path, clock):
    ran = on_axis(tmp_path, "page=hidden,slow-bodies", "--clock", clock)
    assert "i#visible-ready" in witnessed(ran, "default")
    assert clock == "real" or "i#slow-body" not in witnessed(ran, "default")
    assert "i#hidden-ready" in witnessed(ran, "default+page=hidden")
    assert "i#slow-body" in witnessed(ran, "default+page=slow-bodies")
    assert {trial["clock"] for trial in ran.trials if "+page=" in trial["id"]} == {clock}


@pytest.mark.slow
def test_a_cold_start_acts_before_the_subject_is_ready_and_the_cpu_is_slowed(tmp_path):
    write_files(tmp_path / "witness", {"probe.js": SLOW_START})
    ran = on_axis(tmp_path, "page=cold-start,cpu-4x", probe="probe.js")
    assert witnessed(ran, "default") == {"i#visible-ready"}
    assert "i#visible-starting" in witnessed(ran, "default+page=cold-start")
    throttled = cell_of(ran, "c", "default+page=cpu-4x")
    if throttled["verdict"] != "pass":  # The harness times a loop before and after, which a busy machine distorts.
        assert_not_measured(throttled, "the CPU was not 4 times slower")
    assert {trial["clock"] for trial in ran.trials if "+page=" in trial["id"]} == {"real"}


@pytest.mark.slow
def test_a_subject_that_starts_at_once_has_no_cold_start(tmp_path):
    ran = on_axis(tmp_path, "page=cold-start")
    assert_not_measured(cell_of(ran, "c", "default+page=cold-start"), "the subject was ready before the first step")
    assert ran.code == 3


def test_a_config_that_nothing_reads_is_not_measured(tmp_path):
    ran = on_axis(tmp_path, "profile=eager", axes={"profile": {"eager": {"config": {"aggressiveness": "eager"}}}})
    assert_not_measured(cell_of(ran, "c", "default+profile=eager"), "the subject did not take the axis's config")


@pytest.mark.slow
def test_the_stand_in_takes_its_profile_and_detection_tier(tmp_path):
    axes = ["--axis", "profile=cautious,eager", "--axis", "detect=possible,likely"]
    ran = run_plain(tmp_path / "run", "--subject", "standin", "--scenarios", "c", "--modes", "observe", *axes)
    assert (ran.code, len(ran.cells)) == (0, 9), ran.output
    varied = [trial for trial in ran.trials if "+profile=" in trial["id"] or "+detect=" in trial["id"]]
    assert len(varied) >= 8
    assert all(trial["probe"]["config_held"] for trial in varied)
