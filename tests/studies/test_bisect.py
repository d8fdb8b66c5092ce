import math
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.bisect.evidence import Observed, sought_between
from compatctl.bisect.search import search, versions_between
from compatctl.plan.plan import Row
from compatctl.plan.trials import Trial
from tests.support import compatctl, write_subject

PUBLISHED = ["1.0.0", "1.1.0", "2.0.0-rc.1", "2.0.0", "2.1.0"]
CELL = Trial(Row(app="shop", layer="state", scenario="a"), "on", 0)
FAULT, OTHER = (CELL, "check:fault"), (CELL, "check:other")


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 40), st.integers(1, 40), st.sets(st.integers(1, 78)))
def test_the_search_ends_at_the_narrowest_range_that_holds_the_change(goods, bads, skips):
    count, asked = goods + bads, []
    skips = skips - {count - 1}

    def judge(version):
        asked.append(int(version))
        return "skip" if int(version) in skips else "good" if int(version) < goods else "bad"

    found = search(list(map(str, range(count))), judge)
    assert int(found.good) == max(set(range(goods)) - skips)
    assert int(found.bad) == min(set(range(goods, count)) - skips)
    assert list(map(int, found.skipped)) == list(range(int(found.good) + 1, int(found.bad)))
    assert len(set(asked)) == len(asked) and not {0, count - 1} & set(asked)
    assert skips or len(asked) <= math.ceil(math.log2(count))


def test_versions_run_from_the_good_end_whichever_is_newer():
    assert versions_between(PUBLISHED, "1.0.0", "2.1.0", prereleases=False) == ["1.0.0", "1.1.0", "2.0.0", "2.1.0"]
    assert versions_between(PUBLISHED, "2.1.0", "1.1.0", prereleases=True) == PUBLISHED[:0:-1]


def test_only_what_the_good_end_is_seen_to_lack_is_sought():
    bad, sought = Observed({FAULT: {"a"}, OTHER: {"a"}}), {FAULT: {"a"}}
    assert sought_between(Observed({OTHER: {"a"}}), bad) == sought
    assert sought_between(Observed(doubts={CELL: "it hung"}), bad) == {}
    assert Observed({OTHER: {"a"}}).mark(sought, Observed())[0] == "good"
    assert Observed({OTHER: {"a"}}, {CELL: "it hung"}).mark(sought, Observed())[0] == "skip"


def test_another_fault_in_the_same_place_is_not_taken_for_the_one_that_is_sought():
    corrupts, loses = (
        Observed({FAULT: {"a"}}),
        Observed({FAULT: {"b"}}, {}, {FAULT[1]: SimpleNamespace(subject="gone")}),
    )
    sought = sought_between(Observed(), corrupts)
    assert loses.mark(sought, Observed()) == ("skip", "check:fault differs in another way: gone")
    assert loses.mark({FAULT: set()}, Observed())[0] == "bad"
    assert sought_between(loses, corrupts) == sought
    assert (loses.mark(sought, loses)[0], corrupts.mark(sought, loses)[0]) == ("good", "bad")


@pytest.mark.slow
def test_the_first_bad_release_is_found_past_one_that_fails_before_it_acts(tmp_path):
    entry = """import { version } from "ms/package.json";
    console.error("every release has this");
    if (version === "2.1.2") throw new RangeError("cannot start");
    globalThis.started = true;
    if (version === "2.1.3") throw new TypeError("the fault");"""
    subject = write_subject(tmp_path / "lib", entry, packages={"ms": "2.1.3"}, active_when={"global_name": "started"})
    cell = ("--apps", "plain-html", "--layers", "fetch", "--scenarios", "c", "--seeds", 1)
    flags = ("--subject", subject, *cell, "--workers", 1, "--out", tmp_path / "out")
    found = compatctl("bisect", "--good", "2.1.0", "--bad", "2.1.3", *flags)
    marks = [line.split()[:2] for line in found.stdout.splitlines()[:4]]
    assert marks == [["2.1.0", "good"], ["2.1.1", "good"], ["2.1.2", "skip"], ["2.1.3", "bad"]], found.stderr
    assert "The first bad version of ms is one of 2.1.2, 2.1.3." in found.stdout
    assert found.stdout.split("It brings:\n")[1].startswith("  app   A new error is uncaught: TypeError: the fault")
    assert found.returncode == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [((), "no published versions"), (("--subject", "sentry", "--package", "sentry"), "'@sentry/browser'")],
)
def test_bad_usage(flags, message):
    refused = compatctl("bisect", "--good", "1.0.0", "--bad", "2.0.0", *flags)
    assert refused.returncode == 2 and message in refused.stderr
