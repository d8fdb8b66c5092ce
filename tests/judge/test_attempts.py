from random import Random
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.judge.group import GroupJudge
from compatctl.plan.trials import all_groups
from compatctl.records.trial import Activity, ConfirmedRecord, Event, PageError, RetryRecord
from tests.judge.made import (
    BOOM,
    by_attempt,
    changed,
    ended,
    names,
    node,
    plan_for,
    play_on,
    played,
    summary_of,
    with_child,
)

RIGHT, WRONG = ended("f"), ended("f", {"counter": ["4"]})
SEES_X, SEES_Y = with_child(RIGHT, "x"), changed(RIGHT, server=RIGHT.server | {"y": 1})
SLIPPED, IDLE = changed(SEES_X, slip_ms=90), changed(SEES_X, activity=Activity())
PLAN = plan_for("f")

some_attempts = st.lists(st.sampled_from([RIGHT, SEES_X, SEES_X, SEES_Y, SLIPPED]), min_size=1, max_size=7)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def judged(*subjects):
    """The last of the subject's trials stands for all later ones."""
    subject = by_attempt(*subjects)
    return played(PLAN, all_groups(PLAN)[-1], lambda trial, at: RIGHT if trial.is_control else subject(trial, at))


def resolved(*subjects):
    judge = judged(*subjects)
    return judge.resolution(judge.comparisons[0])


@pytest.mark.parametrize(
    ("attempts", "verdict"),
    [
        ((RIGHT,), "pass"),
        ((SEES_X,), "fail"),
        ((SEES_X, RIGHT, SEES_X), "fail"),
        ((SEES_X, SLIPPED, SEES_X), "fail"),
        ((SEES_X, RIGHT), "inconclusive"),
        ((SEES_X, SEES_X, SEES_X, RIGHT), "inconclusive"),
        ((SEES_X, SEES_Y, RIGHT), "inconclusive"),
        ((SEES_X, SLIPPED), "inconclusive"),
        ((SLIPPED, RIGHT), "pass"),
        ((IDLE, RIGHT), "inconclusive"),
    ],
)
def test_attempts_add_up_to_a_verdict(attempts, verdict):
    assert resolved(*attempts).verdict == verdict


def test_a_failure_names_what_was_confirmed_and_points_to_an_attempt_that_shows_it():
    resolution = resolved(SEES_X, SEES_Y, SEES_X)
    assert (resolution.verdict, names(resolution.differences), resolution.attempt) == ("fail", ["dom:root"], 1)


@seeded
@given(some_attempts)
def test_a_fail_needs_four_sightings_and_a_pass_a_clean_attempt_and_none(attempts):
    judge = judged(*attempts)
    made = [by_attempt(*attempts)(None, at + 1) for at in range(judge.last_attempt)]
    resolution = judge.resolution(judge.comparisons[0])
    assert (resolution.verdict == "pass") == (RIGHT in made and SEES_X not in made and SEES_Y not in made)
    seen = {name for name, own in {"dom:root": SEES_X, "server:y": SEES_Y}.items() if made.count(own) >= 4}
    assert resolution.verdict != "fail" or resolution.names <= seen != set()


@pytest.mark.parametrize("attempts", [(RIGHT,), (SEES_X,), (SEES_X, RIGHT), (SEES_X, SEES_X, RIGHT, SEES_X)])
def test_a_lost_attempt_does_not_change_the_verdict(attempts):
    assert resolved(*attempts).verdict == resolved(SLIPPED, *attempts).verdict


@pytest.mark.parametrize(
    ("subject", "verdict", "reruns"),
    [(RIGHT, "pass", 0), (WRONG, "fail", 8), (by_attempt(WRONG, RIGHT), "inconclusive", 6)],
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
    summary = summary_of(plan_for("f"), by_attempt(*[heads, tails] * 7), by_attempt(*[tails, heads] * 7))
    assert (summary.verdict, [each.example for each in summary.coverage.varying]) == ("pass", ["heads / tails"])


def test_an_app_that_logs_random_errors_convicts_only_a_subject_that_adds_its_own():
    def noisy(trial, attempt):
        word = "".join(Random(f"{trial.mode} {attempt}").choices(ascii_lowercase, k=8))
        return changed(RIGHT, errors=(PageError(kind="console", message=word),))

    def throws_too(trial, attempt):
        return changed(RIGHT, errors=(*noisy(trial, attempt).errors, BOOM))

    assert summary_of(plan_for("f"), noisy, noisy).verdict == "pass"
    assert summary_of(plan_for("f"), noisy, throws_too).cells[0].differences == ("error:uncaught-TypeError",)


@pytest.mark.parametrize(("clock", "differences"), [("virtual", [["schedule:answer"]]), ("real", [])])
def test_controls_events_count_for_determinism_on_the_virtual_clock_only(clock, differences):
    def answered_at(ms):
        events = Event(at_ms=0, kind="step", what="click"), Event(at_ms=ms, kind="answer", what="200")
        return changed(RIGHT, clock=clock, schedule=events)

    summary = summary_of(plan_for("f"), answered_at(200), answered_at(200), repeat=answered_at(201))
    assert [names(evidence.differences) for evidence in summary.determinism.differing] == differences
    assert summary.verdict == "pass"


def test_a_retry_grants_attempts_to_undecided_pairs_only():
    plan = plan_for("f")
    for subject, attempt in ((changed(RIGHT, slip_ms=90), 4), (WRONG, 0), (RIGHT, 0)):
        judge = played(plan, all_groups(plan)[-1], lambda trial, _, own=subject: own if not trial.is_control else RIGHT)
        judge.add(RetryRecord(group="", after_attempt=judge.last_attempt))
        assert judge.next_trials()[0] == attempt


def test_a_pair_that_was_stopped_before_its_second_control_says_so():
    whole = judged(RIGHT)
    stopped = GroupJudge(whole.comparisons, [each for each in whole.records.values() if "off-repeat" not in each.id])
    assert stopped.resolution(stopped.comparisons[0]).reason == "its controls did not run"


@pytest.mark.parametrize(
    ("attempts", "verdict", "made"),
    [
        ((SEES_X,), "fail", 2),
        ((SEES_X, RIGHT), "inconclusive", judged(SEES_X, RIGHT).last_attempt),
        ((SEES_Y,), "fail", judged(SEES_Y).last_attempt),
        ((with_child(SEES_Y, "x"),), "fail", judged(with_child(SEES_Y, "x")).last_attempt),
    ],
    ids=["the same", "once only", "another", "one more"],
)
def test_only_what_another_group_has_confirmed_fails_when_it_is_seen_twice(attempts, verdict, made):
    confirmed = tuple((each.name, each.fingerprint) for each in resolved(SEES_X).differences)
    judge, subject = GroupJudge(judged(RIGHT).comparisons), by_attempt(*attempts)
    judge.add(ConfirmedRecord(group="", differences=confirmed))
    play_on(judge, lambda trial, at: RIGHT if trial.is_control else subject(trial, at))
    assert (judge.resolution(judge.comparisons[0]).verdict, judge.last_attempt) == (verdict, made)
