import json

import pytest

from compatctl.explore.schedules import shrunk
from compatctl.plan.network import Late, Schedule, Turn
from tests.network.planted import PLANTED, backend
from tests.studies.test_replay import playwright
from tests.support import compatctl, write_files

QUICK = "stale-tab"


@pytest.fixture
def explore(serve, tmp_path):
    def call(name, *words, is_correct=False):
        server = serve(backend() | {"/": PLANTED[name].page(is_correct=is_correct)})
        write_files(tmp_path, {"flow.yaml": f"steps: {PLANTED[name].steps}"})
        flags = ("--flow", "flow.yaml", "--workers", 1, "--out", "out")
        ran = compatctl("explore", server.address, *flags, *words, cwd=tmp_path)
        assert (tmp_path / "out/explore.json").exists(), ran.stderr
        [flow] = json.loads((tmp_path / "out/explore.json").read_text())["flows"]
        return ran, flow, server

    return call


def cases(*quick):
    return [pytest.param(name, marks=() if name in quick else pytest.mark.slow) for name in PLANTED]


@pytest.mark.parametrize("name", cases(QUICK))
def test_a_planted_race_is_found_with_one_late_answer(explore, tmp_path, name):
    ran, flow, server = explore(name)
    assert (ran.returncode, len(flow["races"])) == (1, 1), ran.stdout
    [race] = flow["races"]
    assert (len(race["late"]), race["pressed_again"]) == (1, name == "double-order")
    assert (tmp_path / "out" / race["test"]).exists()
    assert len(server.writes) <= 2, "the server sees the flow once"


@pytest.mark.parametrize("name", cases())
def test_its_correct_twin_has_none(explore, name):
    ran, flow, _ = explore(name, is_correct=True)
    assert (ran.returncode, flow["races"]) == (0, []), ran.stdout
    assert flow["schedules"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stale-search", "double-order", "lost-update", "load-overwrites-typing"])
def test_the_emitted_test_fails_until_the_app_is_mended(explore, serve, tmp_path, name):
    _, flow, _ = explore(name, "--seeds", 1)
    test = flow["races"][0]["test"]
    code, output = playwright(tmp_path / "out", test)
    assert (code, "1 passed" in output) == (1, True), output
    assert "with answers late" in output.partition("1 failed")[2]
    mended = serve({"/": PLANTED[name].page(is_correct=True)})
    code, output = playwright(tmp_path / "out", test, APP=mended.address)
    assert (code, "2 passed" in output, mended.writes) == (0, True, []), output


@pytest.mark.slow
def test_a_race_is_found_on_the_real_clock(explore):
    ran, flow, _ = explore("stale-search", "--clock", "real", "--seeds", 1)
    assert (ran.returncode, len(flow["races"])) == (1, 1), ran.stdout


@pytest.mark.slow
def test_an_app_that_makes_no_call_is_not_cleared(tmp_path):
    files = {"dist/index.html": "<button onclick=this.append(1)>Add</button>", "flow.yaml": "steps: [click: button]"}
    ran = compatctl("explore", "dist", "--flow", "flow.yaml", cwd=write_files(tmp_path, files))
    assert (ran.returncode, "nothing is known" in ran.stdout) == (3, True), ran.stdout


@pytest.mark.parametrize("needed", [{3}, {0, 6}, {1, 2, 5}])
def test_a_schedule_shrinks_to_the_delays_that_matter(needed):
    def shows(schedule):
        yield
        return needed <= {each.turn.call for each in schedule.late if each.steps}

    search = shrunk(Schedule(late=tuple(Late(Turn(call, 0), 2) for call in range(7))), shows)
    with pytest.raises(StopIteration) as done:
        while True:
            next(search)
    assert done.value.value.late == tuple(Late(Turn(call, 0), 1) for call in sorted(needed))


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["--flow", "flow.yaml"], "--flow is for a TARGET"),
        (["dist", "--apps", "board"], "either that or TARGET"),
        (["dist", "--subject", "standin"], "--axis network"),
        (["dist", "--no-reorder"], "scripted scenarios"),
    ],
)
def test_bad_usage_is_named(tmp_path, words, told):
    ran = compatctl("explore", *words, cwd=write_files(tmp_path, {"dist/index.html": ""}))
    assert (ran.returncode, told in ran.stderr) == (2, True), ran.stderr
