import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.judge.diff import diff_runs
from compatctl.records.summary import SeedResult, TrialCounts
from tests.report.made_up import DOUBT, PASS, SUBJECT, boot, cell, failing, summary

A, B, BOTH = failing("dom:a"), failing("dom:b"), failing("dom:a", "dom:b")
STEADY = cell("shop/state/h/heal")


def outcome(old, new):
    diff = diff_runs(old, new)
    return diff.exit_code, [(change.kind, change.seeds, change.differences) for change in diff.changes]


@pytest.mark.parametrize(
    ("old", "new", "code", "changes"),
    [
        ({1: PASS}, {1: PASS}, 0, []),
        ({1: A}, {1: A}, 0, []),
        ({1: BOTH}, {1: A}, 0, []),
        ({1: PASS}, {1: A}, 1, [("regressed", (1,), ("dom:a",))]),
        ({1: DOUBT}, {1: A}, 1, [("regressed", (1,), ("dom:a",))]),
        ({1: PASS}, {1: failing()}, 1, [("regressed", (1,), ("unnamed failure",))]),
        ({1: A}, {1: BOTH}, 1, [("new-difference", (1,), ("dom:b",))]),
        ({1: A, 2: PASS}, {1: PASS, 2: A}, 1, [("new-difference", (2,), ("dom:a",))]),
        ({1: A}, {1: PASS}, 0, [("fixed", (1,), ("dom:a",))]),
        ({1: A}, {1: DOUBT}, 3, [("inconclusive", (1,), ())]),
        ({1: A, 2: PASS}, {1: A, 2: DOUBT}, 3, [("inconclusive", (2,), ())]),
        ({1: PASS}, {}, 3, [("inconclusive", (), ())]),
        ({1: DOUBT}, {1: DOUBT}, 0, []),
        ({1: PASS, 2: A}, {1: PASS}, 0, []),
        ({1: A}, {1: A, 2: A}, 0, []),
        ({1: A}, {1: A, 2: B}, 1, [("new-seed", (2,), ("dom:b",))]),
        ({1: PASS}, {1: PASS, 2: A}, 1, [("new-seed", (2,), ("dom:a",))]),
        ({1: PASS}, {1: SeedResult(verdict="pass", differences=("dom:a",))}, 0, []),
    ],
)
def test_a_cell_is_compared_seed_by_seed(old, new, code, changes):
    assert outcome(summary(STEADY, cell(seeds=old)), summary(STEADY, cell(seeds=new))) == (code, changes)


def test_a_known_difference_is_not_new_and_hides_no_other():
    known = {"known": ("dom:b",)}
    assert outcome(summary(cell(seeds={1: A})), summary(cell(seeds={1: BOTH}, **known))) == (0, [])
    after = summary(cell(seeds={1: BOTH}, **known))
    assert outcome(summary(cell(seeds={1: PASS})), after) == (1, [("regressed", (1,), ("dom:a",))])


def test_declaring_a_difference_known_does_not_fix_it():
    excused = cell(seeds={1: SeedResult(verdict="pass", differences=("dom:a",))}, known=("dom:a",))
    assert outcome(summary(cell(seeds={1: A})), summary(excused)) == (0, [("now-known", (1,), ("dom:a",))])


@pytest.mark.parametrize(("result", "code"), [(PASS, 0), (A, 1), (DOUBT, 3)])
def test_an_added_cell_counts_and_a_removed_one_is_listed(result, code):
    without, with_it = summary(STEADY), summary(STEADY, cell(seeds={1: result}))
    assert outcome(without, with_it) == (code, [("added", (1,) if code == 1 else (), result.differences)])
    assert outcome(with_it, without) == (0, [("removed", (), ())])


@pytest.mark.parametrize(
    ("old", "new", "code", "kinds"),
    [
        ([boot()], [boot("fail")], 1, ["regressed"]),
        ([], [boot("fail")], 1, ["added"]),
        ([boot("fail", "error:a")], [boot("fail", "error:a", "error:b")], 1, ["new-difference"]),
        ([boot("fail", reason="port 1")], [boot("fail", reason="port 2")], 0, []),
        ([boot()], [boot("inconclusive")], 3, ["inconclusive"]),
        ([boot("fail")], [boot()], 0, ["fixed"]),
    ],
)
def test_boot_checks_are_compared(old, new, code, kinds):
    diff = diff_runs(summary(STEADY, boot=old), summary(STEADY, boot=new))
    assert (diff.exit_code, [change.kind for change in diff.changes]) == (code, kinds)


def test_no_shared_seed_is_not_a_pass():
    diff = diff_runs(summary(cell(seeds={1: PASS})), summary(cell(seeds={2: PASS, 3: PASS})))
    assert diff.exit_code == 3
    assert [(each.only_old, each.only_new, each.cells) for each in diff.unshared] == [((1,), (2, 3), 1)]
    assert diff_runs(summary(cell(seeds={1: DOUBT})), summary(cell(seeds={1: PASS}))).exit_code == 3
    assert diff_runs(summary(STEADY), summary()).exit_code == 3


def test_two_boot_only_runs_can_pass_and_an_unfinished_run_cannot():
    assert diff_runs(summary(), summary()).exit_code == 0
    assert diff_runs(summary(STEADY), summary(STEADY, trials=TrialCounts(planned=10, completed=9))).exit_code == 3


def test_counts_are_compared_on_shared_seeds_where_both_were_measured():
    old = {1: SeedResult(verdict="pass", findings=1), 2: SeedResult(verdict="pass", findings=9)}
    new = {1: SeedResult(verdict="pass", findings=3, actions=2)}
    diff = diff_runs(summary(cell(seeds=old)), summary(cell(seeds=new)))
    assert [(each.what, each.old, each.new) for each in diff.counts] == [("findings", 1, 3)]


def test_changed_versions_are_listed():
    old = summary(STEADY, versions={"shop": {"react": "19.0.0", "vite": "8.0.0"}})
    newer = SUBJECT.model_copy(update={"version": "2.0.0"})
    new = summary(STEADY, subject=newer, versions={"shop": {"react": "19.1.0", "vite": "8.0.0"}})
    assert [(each.what, each.old, each.new) for each in diff_runs(old, new).versions] == [
        ("subject", "lib 1.2.3", "lib 2.0.0"),
        ("shop: react", "19.0.0", "19.1.0"),
    ]


seeds = st.dictionaries(st.integers(1, 4), st.sampled_from([PASS, DOUBT, A, B, BOTH, failing()]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(seeds, seeds)
def test_a_run_equals_itself_and_a_failure_after_none_is_always_exit_1(old_seeds, new_seeds):
    old, new = summary(STEADY, cell(seeds=old_seeds)), summary(STEADY, cell(seeds=new_seeds))
    assert outcome(new, new) == (0, [])
    if old.verdict != "fail":
        assert (diff_runs(old, new).exit_code == 1) == (new.verdict == "fail")
    if old.verdict == "pass":
        assert (diff_runs(old, new).exit_code == 0) == (new.verdict == "pass")
