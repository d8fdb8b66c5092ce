"""Wrong endings and verdicts on a bad network, from records that the tests write."""

import pytest

from compatctl.definitions.axes import READY_MADE_AXES
from compatctl.judge.endings import Clean
from compatctl.records.trial import Readiness, Screens, Slot
from compatctl.report.wording import interval
from tests.judge.made import (
    called,
    changed,
    ended,
    ended_wrong,
    node,
    real_plan,
    scenario,
    summary_of,
    visit,
    with_child,
    write,
)

EMPTY, ORDERED = node("main", node("ul")), node("main", node("ul", node("li", "Cup")))
SORRY = node("main", node("ul"), node("p", "That could not be saved."))
ORDER = called("POST /orders", body={"item": "Cup"})
REFUSED, LOST = changed(ORDER, status=503, staged="failing"), changed(ORDER, status=502, staged="lost-commit")
LIST, GUESSED = called("GET /orders"), called("GET /orders", is_guessed=True)
ACTED = Readiness(state="ready", actions=[{"action": "retry"}])


def ends(screen, *calls, **fields):
    return visit(EMPTY, screen, calls=calls, **fields)


CLEAN = ends(ORDERED, ORDER)


def keyed(call):
    return changed(call, headers={"idempotency-key": "7"})


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        (ends(ORDERED, REFUSED, ORDER), "right"),
        (ends(ORDERED, LOST), "right"),
        (ends(ORDERED, keyed(LOST), keyed(ORDER)), "right"),
        (ends(SORRY, REFUSED), "honest"),
        (ends(node("main", node("p", "Hoppla", attributes={"role": "alert"})), REFUSED), "honest"),
        (ends(EMPTY, REFUSED), "wrong"),
        (ends(ORDERED, REFUSED), "wrong"),
        (ends(ORDERED, LOST, ORDER), "wrong"),
        (ends(SORRY, LOST, ORDER), "wrong"),
        (ends(SORRY, ORDER), "wrong"),
        (ends(EMPTY, ORDER, called("GET /other", status=502, is_unrecorded=True)), "unknown"),
    ],
)
def test_an_ending_is_right_as_on_a_clean_network_or_with_an_honest_error(record, kind):
    assert (
        Clean(real_plan(1).scenarios["flow"].definition, [CLEAN] * 2, is_real_app=True).ending_of(record).kind == kind
    )


def test_what_varies_on_a_clean_network_hides_no_neighbour():
    def page(time, *rows):
        return ends(node("main", node("time", time), node("ul", *(node("li", each) for each in rows))), ORDER)

    clean = Clean(
        real_plan(1).scenarios["flow"].definition, [page("1:00", "Cup"), page("1:01", "Cup")], is_real_app=True
    )
    assert clean.ending_of(page("1:05", "Cup")).kind == "right"
    assert clean.ending_of(page("1:05", "Pan")).why == 'the page shows "Pan" and lacks "Cup"'


@pytest.mark.parametrize(("shown", "kind"), [("ABCA", "right"), ("ABABA", "wrong"), ("BCA", "wrong")])
def test_a_part_that_goes_round_by_itself_is_no_part_of_an_ending(shown, kind):
    values = tuple((1000 * at, f'"{words}", 16px') for at, words in enumerate(shown, 1))
    slot = Slot(path="/html/body/footer", kind="/html/body/footer", locator="root", facet="dom", values=values)
    usual = ends(node("main", node("footer", "A")), screens=Screens(since_ms=0, until_ms=9000, slots=(slot,)))
    clean = Clean(real_plan(1).scenarios["flow"].definition, [usual] * 2, is_real_app=True)
    assert clean.ending_of(ends(node("main", node("footer", "B")))).kind == kind


def test_an_error_is_honest_beside_a_latent_bug_unless_the_bug_shows():
    clean = Clean(scenario("b"), [ended_wrong("b")] * 2, is_real_app=False)

    def sorry(server):
        record = ended("b", {"items": ["Anvil", "Broom"]}, server, requests=(write(status=503, staged="failing"),))
        return clean.ending_of(with_child(record, node("p", "Something went wrong."))).kind

    assert (sorry(scenario("b").state), sorry(scenario("b").oracle.wrong[0].server)) == ("honest", "wrong")


def judged(network, control, subject, promise="never-worse"):
    plan = real_plan(1, promise)
    axes = {"network": {network: READY_MADE_AXES["network"][network]}}
    plan = changed(plan, selection=changed(plan.selection, axes=axes))

    def side(record):
        return lambda trial, _: record if trial.axes else CLEAN

    summary = summary_of(plan, side(control), side(subject))
    assert summary.cells[0].verdict == "pass"
    return summary.cells[1], summary.network[1]


def test_a_retry_after_a_refusal_mends():
    cell, row = judged("failing", ends(EMPTY, REFUSED), ends(ORDERED, REFUSED, ORDER, probe=ACTED))
    assert (cell.verdict, row.control_wrong, row.wrong, row.mended, row.shifted, row.changed) == ("pass", 1, 0, 1, 0, 1)


def test_a_wrong_ending_that_goes_with_no_action_has_only_shifted():
    _, row = judged("failing", ends(EMPTY, REFUSED), ends(ORDERED, REFUSED, ORDER))
    assert (row.mended, row.shifted) == (0, 1)


def test_an_action_where_the_control_ends_right_is_false():
    _, row = judged("slow", CLEAN, changed(CLEAN, probe=ACTED))
    assert (row.false_actions, row.needless, row.changed) == (1, 1, 0)


@pytest.mark.parametrize(
    ("network", "control", "subject", "promise", "name"),
    [
        ("lost-commit", ends(SORRY, LOST), ends(ORDERED, LOST, ORDER), "never-worse", "request:app-server"),
        ("failing", ends(SORRY, REFUSED), ends(ORDERED, REFUSED, ORDER), "transparent", "request:app-server"),
        # It hides the failure, and the page looks just as on a clean network.
        ("failing", ends(SORRY, REFUSED), ends(ORDERED, REFUSED), "never-worse", "oracle:ending"),
        # Its mend brings a row that no network shows.
        (
            "failing",
            ends(SORRY, REFUSED),
            ends(node("main", node("ul", node("li", "CUP"))), REFUSED, ORDER),
            "never-worse",
            "oracle:ending",
        ),
        # It changes the app's error.
        (
            "failing",
            ends(SORRY, REFUSED),
            ends(node("main", node("ul"), node("p", "Error: undefined")), REFUSED),
            "never-worse",
            "dom:root",
        ),
    ],
)
def test_what_a_bad_network_does_not_excuse(network, control, subject, promise, name):
    cell, _ = judged(network, control, subject, promise)
    assert (cell.verdict, name in cell.differences) == ("fail", True), cell.differences


def test_a_network_that_met_no_call_is_not_measured():
    plan = real_plan(1)
    plan = changed(plan, selection=changed(plan.selection, axes={"network": READY_MADE_AXES["network"]}))
    idle = changed(CLEAN, conditions_unmet=("the bad network met no call to disturb",))
    summary = summary_of(plan, lambda trial, _: idle if trial.axes else CLEAN, CLEAN)
    assert [cell.not_measured for cell in summary.cells] == [False, *[True] * 5]
    assert (summary.verdict, [row.network for row in summary.network]) == ("inconclusive", ["clean"])


@pytest.mark.parametrize(("count", "of", "shown"), [(0, 10, "0/10 (0-28%)"), (3, 198, "3/198 (0-5%)"), (0, 0, "-")])
def test_a_share_has_its_interval(count, of, shown):
    assert interval(count, of) == shown


@pytest.mark.parametrize(
    ("clean", "found", "kind"),
    [
        ("10ms", "1500ms", "right"),
        ("up 0.0 MiB/s", "up -- MiB/s", "right"),
        ("3 results in 0.1 s", "3 results in 1.2 s", "right"),
        ("3 results in 0.1 s", "7 results in 1.2 s", "wrong"),
        ("3 seats", "7 seats", "wrong"),
        ("rtt: 10", "rtt: 0", "right"),
        ("shipping: 10", "shipping: 0", "wrong"),
        ("1/2/2027, 10:56:13 AM", "1/2/2027, 10:56:14 AM", "right"),
        ("leaves at 10:30", "leaves at 11:45", "wrong"),
    ],
)
def test_when_a_call_came_and_how_long_it_took_are_no_part_of_an_ending(clean, found, kind):
    usual, other = (ends(node("main", node("p", each))) for each in (clean, found))
    assert Clean(real_plan(1).scenarios["flow"].definition, [usual] * 2, is_real_app=True).ending_of(other).kind == kind


@pytest.mark.parametrize(
    ("usual", "own", "kind"),
    [
        (LIST, LIST, "wrong"),
        (LIST, GUESSED, "unknown"),
        (GUESSED, GUESSED, "wrong"),
        (called("MESSAGE /live", body="tab"), called("MESSAGE /live", body="tab"), "wrong"),
        (called("MESSAGE /live", body="tab", step=0), called("MESSAGE /live", body="tab"), "unknown"),
    ],
)
def test_an_ending_that_rests_on_a_guess_of_the_recordings_is_unknown(usual, own, kind):
    clean = Clean(real_plan(1).scenarios["flow"].definition, [ends(ORDERED, ORDER, usual)] * 2, is_real_app=True)
    assert (clean.ending_of(ends(EMPTY, ORDER, own)).kind, clean.ending_of(ends(ORDERED, ORDER, own)).kind) == (
        kind,
        "right",
    )
