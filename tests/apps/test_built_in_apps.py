"""The seven apps of the reference matrix, really built and run."""

import pytest

from tests.support import WITH_BOOT, compatctl, run

AVOID_THE_STALE_ANSWER = {"react-vite/tanstack", "react-vite/apollo", "next-app/swr", "solid-vite/signals"}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    scenarios = "a,b,c,d,e,f,g,h,navigation"
    flags = "--preset", "reference", "--scenarios", scenarios, "--seeds", 1, "--modes", "heal", "--workers", 2
    return run(tmp_path_factory.mktemp("apps") / "run", *flags, env=WITH_BOOT | {"COMPATCTL_CLOCK_SAMPLE": "on"})


def test_every_cell_and_boot_check_passes_with_identical_controls(ran):
    assert ran.code == 0, ran.output
    assert len(ran.cells) == 117 + 7
    assert len(ran.boot) == 7 * 6 + 3
    assert (ran.summary["determinism"]["identical"], ran.summary["determinism"]["pairs"]) == (124, 124)


def test_what_a_page_shows_at_first_is_recorded_from_the_very_start(ran):
    screens = [trial["screens"] for trial in ran.trials if trial["ending"] == "completed" and "screens" in trial]
    assert {min(slot["values"][0][0] for slot in each["slots"]) - each["since_ms"] for each in screens} == {0}


def test_a_sample_is_repeated_on_the_real_clock(ran):
    repeated = {trial["id"] for trial in ran.trials if trial["clock"] == "real" and "/heal" in trial["id"]}
    assert len(repeated) == ran.summary["clock_sample"]["planned"] == 3


def test_the_controls_are_buggy_in_the_published_pattern(ran):
    def is_buggy(cell):
        stale_wins = f"{cell['app']}/{cell['layer']}" not in AVOID_THE_STALE_ANSWER
        return cell["scenario"] == "b" or (cell["scenario"] == "a" and stale_wins)

    buggy = {name for name, cell in ran.cells.items() if cell["control_buggy"]}
    assert buggy == {name for name, cell in ran.cells.items() if is_buggy(cell)}
    assert len(buggy) == 25


def test_the_stand_in_fixes_bugs_and_leaves_correct_apps_alone(ran):
    (heal,) = ran.summary["modes"]
    assert heal["fixed"] >= 20
    assert (heal["false_actions"], heal["correct_runs"]) == (0, 88 + 7)


def test_stores_are_discovered_as_the_layers_declare(ran):
    assert {
        f"{found['app']}/{found['layer']}": found["as_declared"] for found in ran.summary["discovery"]
    } == dict.fromkeys(
        ["react-vite/state", "react-vite/zustand", "react-vite/zustand-on", "react-vite/redux", "next-app/state"], True
    )


def test_the_reports_are_made_again_byte_for_byte(ran):
    names = "RESULTS.md", "summary.json", "report.html"
    before = [(ran.folder / name).read_bytes() for name in names]
    (ran.folder / "RESULTS.md").unlink()
    assert compatctl("report", ran.folder).returncode == 0
    assert [(ran.folder / name).read_bytes() for name in names] == before
