import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compatctl.records.trial import Event
from tests.judge.made import broken, ended, names, read, record, scenario, traffic, write

A, B, POLL = read("a"), read("b"), read("status", poll=True)
TEA, JAM, OTHER = write(body="tea"), write(body="jam"), write("like", resource="likes")
FAULTED = write(body="tea", status=500)
LOADING_A = read("a", during_load=True)


def differences(clock, control, subject):
    sides = (record(clock=clock, requests=calls) for calls in (control, subject))
    return names(broken("transparent", scenario("f"), *sides))


@pytest.mark.parametrize(
    ("control", "subject", "on_virtual", "on_real"),
    [
        ([A, B], [A], ["request:b"], ["request:b"]),
        ([A], [A, A], ["request:a"], ["request:a"]),
        ([A], [read("a", method="HEAD")], ["request:a"], ["request:a"]),
        ([TEA], [JAM], ["request:create"], ["request:create"]),
        ([A, B], [B, A], ["request:a.order"], []),
        ([TEA, OTHER], [OTHER, TEA], ["request:create.order"], []),
        ([TEA, JAM], [JAM, TEA], ["request:create.order"], ["request:create.order"]),
        ([POLL, POLL], [POLL], ["request:status"], []),
        ([POLL], [], ["request:status"], ["request:status"]),
        ([A, POLL], [POLL, A], [], []),
        ([], [POLL], ["request:status"], ["request:status"]),
        ([LOADING_A, read("b", during_load=True)], [read("b", during_load=True), LOADING_A], [], []),
        ([LOADING_A, B, OTHER], [A, B, OTHER], [], []),
        ([LOADING_A, B, OTHER], [A, OTHER, B], ["request:b.order"], []),
        ([A, TEA, JAM], [JAM, TEA], ["request:a", "request:create.order"], ["request:a", "request:create.order"]),
    ],
)
def test_calls_are_compared_as_each_clock_allows(control, subject, on_virtual, on_real):
    assert differences("virtual", control, subject) == on_virtual
    assert differences("real", control, subject) == on_real


def test_a_query_that_was_escaped_once_more_differs():
    control, subject = read(query=(("q", "a"), ("page", "2"))), read(query=(("q", "a&page=2"),))
    assert differences("real", [control], [subject]) == ["request:search"]


@settings(derandomize=True, database=None, deadline=None)
@given(*[st.lists(st.sampled_from([A, B, POLL, TEA, JAM, OTHER]), max_size=4)] * 2)
def test_the_virtual_clock_sees_every_change_and_the_real_one_invents_none(control, subject):
    def polls_last(calls):
        return sorted(calls, key=lambda call: call.poll)

    assert bool(differences("virtual", control, subject)) == (polls_last(control) != polls_last(subject))
    assert not differences("real", control, subject) or control != subject


@pytest.mark.parametrize(
    ("control", "subject", "is_repeated"),
    [
        (traffic(TEA), traffic(TEA, A, A), False),
        (traffic(TEA, TEA), traffic(TEA), False),
        (traffic(TEA), traffic(TEA, TEA), True),
        (traffic(TEA), traffic(JAM), True),
        (traffic(), traffic(FAULTED), True),
        (traffic(FAULTED), traffic(FAULTED, FAULTED, TEA), False),
        (traffic(FAULTED), traffic(FAULTED, TEA, TEA), True),
        (traffic(FAULTED), traffic(FAULTED, FAULTED, overlapping=True), True),
        (traffic(FAULTED, FAULTED), traffic(FAULTED, FAULTED, overlapping=True), False),
        (traffic(FAULTED, JAM), traffic(FAULTED, JAM, JAM), True),
    ],
)
def test_only_a_fault_that_came_first_excuses_another_write(control, subject, is_repeated):
    found = broken("never-worse", scenario("f"), ended("f", **control), ended("f", **subject))
    assert names(found) == ["request:create"] * is_repeated


def never_worse(control, subject):
    return names(broken("never-worse", scenario("f"), ended("f", **traffic(*control)), ended("f", **traffic(*subject))))


def test_never_worse_keeps_the_headers_of_calls_that_both_sides_made():
    signed, bare = read(headers={"authorization": "me"}), read()
    assert (
        never_worse([signed], [bare])
        == never_worse([signed, signed], [signed, bare])
        == ["request:search.authorization"]
    )
    assert never_worse([signed], [bare, signed]) == never_worse([signed, signed], [signed]) == []


def test_never_worse_may_leave_a_read_unsent_only_in_a_race_or_after_a_fault():
    step = (Event(at_ms=0, kind="step", what="type"),)

    def unsent(*calls, **how):
        sides = (traffic(*calls, **how), traffic(*calls[1:], **how))
        control, subject = (ended("f", **side | {"schedule": step + side["schedule"]}) for side in sides)
        return names(broken("never-worse", scenario("f"), control, subject))

    assert unsent(A, B) == ["request:a"]
    assert unsent(A, B, overlapping=True) == unsent(A, read("b", status=503)) == []


def test_never_worse_needs_each_distinct_write_once():
    one, other = write(body=1), write(body=2)
    assert never_worse([one, one, other], [one, other]) == []
    assert never_worse([one, other], [one]) == ["request:create"]
    first, twin = (write(method="MESSAGE", body={"id": number, "op": "create"}) for number in (1, 2))
    assert never_worse([first, twin], [first]) == []
