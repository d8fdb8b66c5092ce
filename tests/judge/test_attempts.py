import pytest
from compatctl.judge.table import Facts, Rule
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.judge.attempts import resolve
from compatctl.plan.trials import all_groups
from compatctl.records.summary import Difference
from compatctl.records.trial import Event, PageError, RetryRecord
from tests.judge.made import by_attempt, changed, ended, names, node, plan_for, played, summary_of

X, Y = (Difference(facet="dom", locator="x"),), (Difference(facet="dom", locator="y"),)
CLEAN, SLIPPED, SEES_X, SEES_Y = Facts(), Facts(unsound="slip"), Facts(broken_promise=X), Facts(broken_promise=Y)
RIGHT, WRONG = ended("f"), ended("f", {"counter": ["4"]})

some_differences = st.sampled_from([(), (), X, Y, X + Y])
some_reason = st.sampled_from([None, None, "why"])
some_facts = st.builds(Facts, some_reason, some_differences, some_reason, some_differences, some_differences)
some_attempts, some_noise = st.lists(some_facts, min_size=1, max_size=3), st.sets(st.sampled_from(["dom:x", "dom:y"]))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def resolved(*attempts, noise=()):
    return resolve(dict(enumerate(attempts, 1)), noise)


@pytest.mark.parametrize(
    ("attempts", "verdict"),
    [
        ((), "inconclusive"),
        ((CLEAN,), "pass"),
        ((SEES_X,), "inconclusive"),
        ((SEES_X, SEES_X), "fail"),
        ((SEES_X, CLEAN, SEES_X), "fail"),
        ((SEES_X, SLIPPED, SEES_X), "fail"),
        ((SEES_X, CLEAN, CLEAN), "inconclusive"),
        ((SEES_X, SEES_Y, CLEAN), "inconclusive"),
        ((SEES_X, Facts(unsound="slip", broken_promise=X), SLIPPED), "inconclusive"),
        ((Facts(unsound="slip", broken_promise=X), CLEAN), "pass"),
        ((Facts(between_controls=Y), CLEAN), "pass"),
        ((Facts(between_controls=Y, broken_promise=X), CLEAN, CLEAN), "inconclusive"),
        ((Facts(inactive="too slow", broken_promise=X), CLEAN, CLEAN), "inconclusive"),
    ],
)
def test_attempts_add_up_to_a_verdict(attempts, verdict):
    assert resolved(*attempts).verdict == verdict


def test_a_failure_names_what_was_seen_twice_and_points_to_an_attempt_that_shows_it():
    resolution = resolved(SEES_X, SEES_Y, SEES_X)
    assert (names(resolution.differences), resolution.attempt) == (["dom:x"], 1)


@seeded
@given(some_attempts, some_noise)
def test_a_fail_is_exactly_a_difference_seen_twice_that_is_not_noise(attempts, noise):
    twice = {name for name in ("dom:x", "dom:y") if sum(name in names(f.differences) for f in attempts) >= 2} - noise
    resolution = resolved(*attempts, noise=noise)
    assert (resolution.verdict == "fail") == bool(twice)
    assert not twice or set(names(resolution.differences)) == twice


@seeded
@given(some_attempts, some_noise)
def test_a_pass_needs_a_clean_attempt_and_no_difference_of_the_subjects(attempts, noise):
    sound = [facts for facts in attempts if not facts.unsound]
    is_accused = any(f.differences or set(names(f.broken_promise)) - noise for f in sound)
    is_clean = any(facts.rule is Rule.KEPT for facts in attempts)
    assert (resolved(*attempts, noise=noise).verdict == "pass") == (is_clean and not is_accused)


@seeded
@given(some_attempts, some_noise)
def test_neither_order_nor_a_lost_attempt_changes_the_verdict(attempts, noise):
    assert resolved(*attempts, noise=noise).verdict == resolved(SLIPPED, *reversed(attempts), noise=noise).verdict


@pytest.mark.parametrize(
    ("subject", "verdict", "reruns"),
    [(RIGHT, "pass", 0), (WRONG, "fail", 5), (by_attempt(WRONG, RIGHT), "inconclusive", 6)],
)
def test_what_does_not_pass_runs_again_with_its_controls(subject, verdict, reruns):
    summary = summary_of(plan_for("f"), RIGHT, subject)
    assert (summary.verdict, summary.trials.completed, summary.trials.reruns) == (verdict, 3, reruns)


def test_a_clean_attempt_clears_a_fault_of_the_harness_which_stays_counted():
    summary = summary_of(plan_for("f"), RIGHT, by_attempt(changed(WRONG, slip_ms=90), RIGHT))
    assert (summary.verdict, summary.trials.cleared_faults) == ("pass", 1)


def test_one_odd_control_is_cleared_and_stays_in_the_determinism_figure():
    odd = changed(RIGHT, dom=node("main", "odd"))
    summary = summary_of(plan_for("f"), by_attempt(odd, RIGHT), RIGHT, repeat=RIGHT)
    assert (summary.verdict, summary.determinism.pairs, summary.determinism.identical) == ("pass", 1, 0)


def test_controls_that_agree_by_chance_within_each_attempt_convict_nobody():
    heads, tails = (changed(RIGHT, dom=node("main", side)) for side in ("heads", "tails"))
    [cell] = summary_of(plan_for("f"), by_attempt(*[heads, tails] * 6), by_attempt(*[tails, heads] * 6)).cells
    assert (cell.verdict, cell.evidence.reason) == ("inconclusive", "the controls differ in the same way")


def test_an_app_that_logs_random_errors_convicts_nobody():
    def noisy(trial, attempt):
        return changed(RIGHT, errors=(PageError(kind="console", message=f"{trial.mode} {attempt}"),))

    assert summary_of(plan_for("f"), noisy, noisy).verdict == "inconclusive"


@pytest.mark.parametrize(("clock", "differences"), [("virtual", [["schedule:answer"]]), ("real", [])])
def test_controls_must_agree_on_their_events_on_the_virtual_clock_only(clock, differences):
    def answered_at(ms):
        events = Event(at_ms=0, kind="step", what="click"), Event(at_ms=ms, kind="answer", what="200")
        return changed(RIGHT, clock=clock, schedule=events)

    summary = summary_of(plan_for("f"), answered_at(200), answered_at(200), repeat=answered_at(201))
    assert [names(evidence.differences) for evidence in summary.determinism.differing] == differences
    assert summary.verdict == ("inconclusive" if differences else "pass")


def test_a_retry_grants_attempts_to_undecided_pairs_only():
    plan = plan_for("f")
    for subject, attempt in ((changed(RIGHT, slip_ms=90), 4), (WRONG, 0), (RIGHT, 0)):
        judge = played(plan, all_groups(plan)[-1], lambda trial, _, own=subject: own if not trial.is_control else RIGHT)
        judge.add(RetryRecord(group="", after_attempt=judge.last_attempt))
        assert judge.next_trials()[0] == attempt
