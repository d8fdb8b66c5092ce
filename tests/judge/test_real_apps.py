"""Harms that a judge of endings and coarse names would pass, on made-up trials of a real app."""

import json
from itertools import count
from random import Random

import pytest

from compatctl.judge.hollow import are_most_calls_answered
from compatctl.plan.target import Recorded, RecordedFlow
from compatctl.records.trial import SESSION_COOKIE
from tests.judge.made import called, changed, node, real_plan, summary_of, visit

SCREENS = [node("main", node("h1", title)) for title in ("Home", "Notes", "Done")]
READ, ONE, TWO = called("GET /api/notes"), *(called("PUT /api/notes/1", body={"text": t}) for t in ("one", "two"))
NOW_MS = 1_790_000_000_000

either_clock = pytest.mark.parametrize("clock", ["virtual", "real"])
either_promise = pytest.mark.parametrize("promise", ["transparent", "never-worse"])


def judged(control, subject, repeat=None, promise="transparent", clock="virtual"):
    def on_the_clock(side):
        return side and (lambda *asked: changed(side(*asked) if callable(side) else side, clock=clock))

    return summary_of(real_plan(2, promise, clock=clock), *map(on_the_clock, (control, subject, repeat)))


def outcome(*sides, **how):
    [cell] = judged(*sides, **how).cells
    return cell.verdict, *cell.differences


def sending(*calls):
    return visit(*SCREENS, calls=calls)


def afresh(make):
    """A side whose every trial is made from another number."""
    numbers = count(1)
    return lambda *_: make(next(numbers))


@either_clock
@either_promise
@pytest.mark.parametrize(
    ("subject", "name"),
    [
        (visit(SCREENS[0], node("main"), SCREENS[2], calls=(ONE, TWO)), "dom:root"),
        (sending(TWO, ONE), "request:app-server.order"),
        (sending(ONE), "request:app-server"),
        (sending(ONE, TWO, TWO), "request:app-server"),
        (visit(*SCREENS, calls=(ONE, TWO), cpu_ms=(20, 900, 20)), "time:input"),
    ],
    ids=["blank in the middle", "swapped writes", "lost write", "doubled write", "freeze"],
)
def test_a_harm_on_the_way_fails_though_the_flow_ends_right(subject, name, promise, clock):
    assert outcome(sending(ONE, TWO), sending(ONE, TWO), promise=promise, clock=clock) == ("pass",)
    assert outcome(sending(ONE, TWO), subject, promise=promise, clock=clock) == ("fail", name)


@either_clock
@pytest.mark.parametrize("times", [6, 20, 500])
@pytest.mark.parametrize("usually", [(1, 1), (1, 2), (3, 3)], ids=["once", "once or twice", "as if polled"])
def test_reads_that_are_sent_many_times_fail(usually, times, clock):
    def reading(often):
        return sending(*(changed(READ, step=2 + nth % 2 + (often > 1)) for nth in range(often)))

    first, second = map(reading, usually)
    assert outcome(first, reading(times), second, clock=clock) == ("fail", "request:app-server")


def graphql(name, **variables):
    return called("POST /graphql", body={"operationName": name, "variables": variables})


@pytest.mark.parametrize("mutations", [[], [graphql("save")], [called("POST /graphql")]], ids=["lost", "bare", "empty"])
def test_one_more_query_in_a_control_hides_no_mutation(mutations):
    query, save = graphql("notes"), graphql("save", text="milk")
    usual, other = sending(query, save), sending(query, query, save)
    assert outcome(usual, usual, other) == ("pass",)
    assert outcome(usual, sending(query, *mutations), other) == ("fail", "request:app-server")


def test_an_added_header_is_listed():
    summary = judged(sending(changed(READ, headers={"a": "1"})), sending(changed(READ, headers={"a": "1", "b3": "2"})))
    assert (summary.verdict, summary.activity.added_headers) == ("pass", ("b3",))


PLACES = {
    "a write's field": lambda value: sending(changed(ONE, body={"text": "one", "own": value})),
    "a query": lambda value: sending(changed(READ, query=(("own", shown(value)),))),
    "a header": lambda value: sending(changed(READ, headers={"authorization": f"Bearer {shown(value)}"})),
    "a stored field": lambda value: visit(*SCREENS, stored=[{"state": json.dumps({"own": value})}] * 3),
    "a stored value": lambda value: visit(*SCREENS, stored=[{"own": shown(value)}] * 3),
    "a cookie": lambda value: visit(*SCREENS, storage={"cookie": {"own": shown(value) + SESSION_COOKIE}}),
    "a text": lambda value: visit(SCREENS[0], node("main", node("h1", "Notes"), f"Saved {shown(value)}"), SCREENS[2]),
    "an attribute": lambda value: visit(*SCREENS[:2], node("main", "Done", attributes={"title": shown(value)})),
}
KINDS = {
    "time": lambda nth: NOW_MS + 37 * nth,
    "milliseconds since the load": lambda nth: 1200 + 37 * nth,
    "date": lambda nth: f"2026-09-21T10:00:{nth:02}.000Z",
    "token": lambda nth: f"{Random(nth).getrandbits(128):032x}",
    "short id": lambda nth: f"k{nth}x{nth + 7}",
}


def shown(value):
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_what_varies_may_have_any_value_of_its_kind_but_is_never_lost(place, kind):
    varying = afresh(lambda nth: place(kind(nth)))
    summary = judged(varying, varying)
    assert (summary.verdict, summary.coverage.keys.varying > 0, bool(summary.coverage.varying)) == ("pass", True, True)
    verdicts = {shown(lost): judged(varying, place(lost)).verdict for lost in (0, "undefined", {}, None, "")}
    assert verdicts == dict.fromkeys(verdicts, "fail")


@either_clock
def test_one_more_read_with_a_time_in_it_is_judged_as_one_more_read(clock):
    def reading(times, *last):
        def stamps(nth):
            return [*(str(NOW_MS + 37 * nth + 1000 * at) for at in range(times)), *last]

        return afresh(lambda nth: sending(*(changed(READ, query=(("at", each),)) for each in stamps(nth))))

    how = {"promise": "never-worse", "clock": clock}
    assert outcome(reading(3), reading(4), **how) == outcome(reading(3), reading(2), **how) == ("pass",)
    assert outcome(reading(3), reading(3, "undefined"), **how) == ("fail", "request:app-server.at")
    assert outcome(reading(3), reading(4), clock=clock) == ("fail", "request:app-server")


def test_a_stored_state_of_which_one_word_varies_may_not_be_wiped_or_changed_elsewhere():
    def storing(state):
        return visit(*SCREENS, stored=[{"state": json.dumps(state)}] * 3)

    def usual(**more):
        return afresh(lambda nth: storing({"notes": ["milk"], "mood": ("calm", "busy")[nth % 2]} | more))

    assert outcome(usual(), usual()) == ("pass",)
    assert outcome(usual(), storing({})) == outcome(usual(), usual(notes=[])) == ("fail", "storage:local.state")


@pytest.mark.parametrize(
    "stored", [lambda at, y: {f"scroll:{at}": str(y)}, lambda at, y: {"scroll": f'{{"{at}": {y}}}'}]
)
def test_what_is_stored_under_a_new_id_each_time_is_still_compared(stored):
    ids = (f"{Random(nth).getrandbits(40):x}z" for nth in range(1000))

    def scrolled(y):
        return afresh(lambda _: visit(*SCREENS, stored=[stored(next(ids), y)] * 3))

    summary = judged(scrolled(40), scrolled(40))
    assert (summary.verdict, summary.coverage.keys.varying) == ("pass", 0)
    assert outcome(scrolled(40), scrolled(0))[0] == outcome(scrolled(40), visit(*SCREENS, stored=[{}] * 3))[0] == "fail"


def test_a_stored_number_that_looks_like_a_time_counts_where_the_controls_agree():
    control, subject = (visit(*SCREENS, stored=[{"due": str(due)}] * 3) for due in (NOW_MS, NOW_MS + 3_600_000))
    assert outcome(control, subject) == ("fail", "storage:local.due")


def test_a_page_that_was_left_is_compared_by_more_than_its_text():
    disabled = node("main", node("h1", "Home", attributes={"inert": ""}))
    assert outcome(visit(*SCREENS), visit(disabled, *SCREENS[1:])) == ("fail", "dom:root")


def test_a_crawl_that_did_not_get_past_the_sign_in_is_no_pass():
    refused = node("main", node("h1", "Home"), "Wrong password")
    trial = visit(SCREENS[0], refused, refused, calls=[called("POST /login", body={"user": "a"}, status=401)])
    [cell] = judged(trial, trial).cells
    assert (cell.verdict, "give a --login that signs in" in cell.evidence.reason) == ("inconclusive", True)


def test_a_trial_that_went_past_a_limit_of_the_harness_is_no_pass():
    assert outcome(sending(ONE), changed(sending(ONE), limits=("50 refused addresses",))) == ("inconclusive",)


def test_a_flow_in_which_nothing_had_an_effect_is_no_pass():
    trial = visit(*[SCREENS[0]] * 3)
    assert outcome(trial, trial) == ("inconclusive",)


@pytest.mark.parametrize(("prefetches", "odds"), [(1, 0.5), (3, 0.5), (10, 0.5), (10, 0.9)])
def test_prefetches_that_come_and_go_neither_fail_a_subject_nor_hide_a_lost_write(prefetches, odds):
    draw, every = Random(0), [called(f"GET /{name}.json") for name in "abcdefghij"[:prefetches]]

    def side(*writes):
        return lambda *_: sending(*(each for each in every if draw.random() < odds), *writes)

    assert [outcome(side(ONE), side(ONE)) for _ in range(20)] == [("pass",)] * 20
    assert outcome(side(ONE), side()) == ("fail", "request:app-server")


def test_a_flow_whose_writes_come_and_go_is_inconclusive():
    assert outcome(sending(ONE), sending(ONE), sending()) == ("inconclusive",)


def test_a_doubled_write_and_a_lost_one_are_both_in_the_summary():
    note, pay = called("POST /notes", body="milk"), called("POST /pay", 2, body="9.50")
    told = {
        (each.control, each.subject)
        for each in judged(sending(note, pay), sending(note, note)).cells[0].evidence.differences
    }
    assert told == {
        ('1 x POST /notes "milk"', '2 x POST /notes "milk"'),
        ('1 x POST /pay "9.50"', '0 x POST /pay "9.50"'),
    }


def test_a_mask_is_offered_only_where_it_would_hide_little_else():
    def page(nth):
        rows = [node("tr", f"Row {each}") for each in range(40)]
        table = node("table", *rows, attributes={"id": "files", "data-at": str(NOW_MS + nth)})
        clock = node("p", f"{nth} ms", attributes={"id": "clock"})
        return visit(*SCREENS[:2], node("main", node("div", table, clock)))

    offered = {each.what: each.mask for each in judged(afresh(page), afresh(page)).coverage.varying}
    assert offered == {"dom: table#files": "", "dom: p#clock": "p#clock"}


def test_an_id_in_a_socket_io_event_hides_none_of_its_other_fields():
    def chatting(text):
        def trial(nth):
            said = f'42{nth}["chat:say",{json.dumps({"client": KINDS["token"](nth), "text": text})}]'
            acks = [f'42["ack",{{"next":{nth + each}}}]' for each in range(2 + nth % 2)]
            return sending(*(called("MESSAGE /socket.io/", body=each) for each in (said, *acks)))

        return afresh(trial)

    usual = chatting("hello")
    assert outcome(usual, usual) == ("pass",)
    [cause] = judged(usual, chatting("*****")).causes
    assert cause.examples[0].subject == 'MESSAGE /socket.io/ chat:say with 1.text "*****"'


@pytest.mark.parametrize(("answered", "verdict"), [(2, "pass"), (1, "inconclusive"), (0, "inconclusive")])
def test_a_refused_feature_is_compared_if_the_rest_of_the_crawl_was_answered(answered, verdict):
    refused = sending(called("GET /api/history", status=401))
    other = sending(*(called(f"GET /api/{name}") for name in "ab"[:answered]))
    flow = RecordedFlow(date_ms=NOW_MS, random_seed=1, backend_answers=are_most_calls_answered([refused, other]))
    plan = changed(real_plan(2), recorded={"shop": Recorded(flows={"flow": flow})})
    assert summary_of(plan, refused, refused).verdict == verdict


@either_clock
def test_never_worse_may_add_reads_but_not_without_end(clock):
    def reading_on(times):
        return sending(READ, *[changed(READ, step=len(SCREENS))] * times)

    how = {"promise": "never-worse", "clock": clock}
    assert outcome(reading_on(0), reading_on(3), **how) == ("pass",)
    assert outcome(reading_on(0), reading_on(20), **how) == ("fail", "request:app-server")


def test_a_socket_io_event_that_only_mentions_a_ping_is_compared():
    usual, other = (sending(called("MESSAGE /socket.io/", body=f'42["say","ping {who}"]')) for who in ("Ada", "***"))
    assert outcome(usual, other) == ("fail", "request:app-server")
