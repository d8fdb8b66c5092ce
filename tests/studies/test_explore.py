import json
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.explore.orders import Send, draw_order
from compatctl.explore.witnesses import witnesses
from compatctl.records.trial import ApiCall, Event, TrialRecord
from tests.support import compatctl

PLAIN = ("--apps", "plain-html", "--layers", "fetch")
ANSWERS = {0: ["Salem", "Seattle"], 1: ["Seattle"]}


def explore(tmp_path, *flags):
    ran = compatctl("explore", "--seeds", 3, "--out", tmp_path, *flags)
    assert (tmp_path / "explore.json").exists(), ran.stderr
    cells = json.loads((tmp_path / "explore.json").read_text())["cells"]
    return ran, {c["id"]: [(o["reordered"], *o["witnesses"]) for o in c["orders"]] for c in cells}


def test_reordering_shows_the_stale_search_and_the_double_submit(tmp_path):
    ran, cells = explore(tmp_path, *PLAIN, "--scenarios", "a,b")
    assert cells == {
        "plain-html/fetch/a/off": [(True, "overwrote-newer")] * 3,
        "plain-html/fetch/b/off": [(True, "identical-in-flight")] * 3,
    }
    assert ran.returncode == 1


def test_latency_alone_shows_nothing_and_clears_nothing(tmp_path):
    ran, cells = explore(tmp_path, *PLAIN, "--scenarios", "a", "--no-reorder")
    assert cells == {"plain-html/fetch/a/off": [(False,)] * 3}
    assert ran.returncode == 3 and "no race" not in ran.stdout


def test_a_layer_that_avoids_the_bug_is_cleared(tmp_path):
    ran, cells = explore(tmp_path, "--apps", "react-vite", "--layers", "tanstack", "--scenarios", "a")
    assert cells == {"react-vite/tanstack/a/off": [(True,)] * 3}
    assert ran.returncode == 0 and "no race in the 3 orders" in ran.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--delay", "900-100"), "LEAST-MOST"), (("--routes", "serch"), "'search'"), (("--modes", "heal"), "--subject")],
)
def test_bad_usage(flags, message, tmp_path):
    refused = compatctl("explore", *PLAIN, "--scenarios", "a", *flags, cwd=tmp_path)
    assert refused.returncode == 2 and message in refused.stderr


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 10**6), st.lists(st.integers(0, 860), min_size=2, max_size=6))
def test_the_newest_call_overtakes_within_the_delays(seed, gaps):
    sends = [Send(("search", nth), "cities", at) for nth, at in enumerate(accumulate(gaps))]
    delays = draw_order(seed, (100, 1000), ["search"], sends).by_turn["search"]
    *older, newest = (send.at_ms + delays[send.place[1]] for send in sends)
    assert newest < max(older) and all(100 <= delay <= 1000 for delay in delays)


def record(times, shown=(), queries=("s", "sea"), server=None):
    return TrialRecord(
        id="",
        group="",
        attempt=1,
        clock="virtual",
        ending="completed",
        screen={"results": shown},
        server=server or {},
        requests=[ApiCall(method="GET", path="/", query=[("q", q)], resource="cities") for q in queries],
        schedule=[
            Event(at_ms=at, kind=kind, what=queries[call], call=call)
            for call, both in enumerate(times)
            for kind, at in zip(("request", "answer"), both, strict=True)
        ],
    )


@pytest.mark.parametrize(
    ("seen", "kinds"),
    [
        (record([(0, 90), (10, 50)], ["Salem", "Seattle"]), ["overwrote-newer"]),
        (record([(0, 90), (10, 50)], ["Seattle"], server={"picked": "Salem"}), ["overwrote-newer"]),
        (record([(0, 90), (10, 50)], ["Seattle"]), []),
        (record([(0, 90), (10, 50)], ["Seattle", "Something else"]), []),
        (record([(0, 40), (10, 50)], ["Salem", "Seattle"]), []),
        (record([(0, 40), (10, 50)], ["Seattle"], ("s", "s")), ["identical-in-flight"]),
        (record([(0, 40), (40, 50)], ["Seattle"], ("s", "s")), []),
    ],
)
def test_a_witness_needs_both_the_order_and_its_effect(seen, kinds):
    assert [found.kind for found in witnesses(seen, ANSWERS, record([(0, 40), (10, 50)], ["Seattle"]))] == kinds
