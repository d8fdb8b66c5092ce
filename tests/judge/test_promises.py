import pytest

from compatctl.records.trial import CheckResult, PageError
from tests.judge.made import BOOM, broken, changed, ended, ended_wrong, names, node, read, scenario, traffic, write

STALE, RIGHT = ended_wrong("a"), ended("a")
LESS_STALE = ended("a", {"results": ["Seaton", "Seattle"]})


def never_worse(name, control, subject):
    return names(broken("never-worse", scenario(name), control, subject))


def row(*children, **fields):
    return node("li", *children, test_id="results-row", readings=("results",), **fields)


def showing(trial, *rows, beside=()):
    return changed(trial, dom=node("main", node("ul", *rows, test_id="results"), *beside))


@pytest.mark.parametrize("subject", [RIGHT, LESS_STALE], ids=["right", "listed"])
def test_where_the_control_is_wrong_only_never_worse_allows_another_ending(subject):
    assert never_worse("a", STALE, subject) == []
    assert names(broken("transparent", scenario("a"), STALE, subject)) == ["dom:results-row"]


def test_where_the_control_is_right_a_listed_ending_is_a_new_bug():
    assert never_worse("a", RIGHT, LESS_STALE) == ["dom:results-row"]


def test_an_unlisted_ending_passes_only_as_the_controls_own():
    empty = ended("a", {"results": []})
    assert never_worse("a", STALE, empty) == ["dom:results-row"]
    assert never_worse("a", empty, empty) == []


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        (showing(RIGHT, row("Seattle"), beside=[node("p", "Error")]), "dom:root"),
        (showing(RIGHT, row("Seattle"), "undefined"), "dom:results"),
        (showing(RIGHT, row("Seattle"), row("Salem", visible=False)), "dom:results-row"),
        (showing(RIGHT, row("Seattle", attributes={"style": "color: white"})), "dom:results-row"),
        (showing(RIGHT, row("Seattle", node("img"))), "dom:results-row"),
        (showing(RIGHT, beside=[row("Seattle")]), "dom:results-row"),
        (ended("a", server={"cities": []}), "server:cities"),
        (changed(RIGHT, checks=(CheckResult(name="place"),)), "check:place"),
        (changed(RIGHT, **traffic(write())), "request:create"),
    ],
)
def test_another_ending_excuses_only_what_the_scenario_says_of_it(subject, name):
    assert never_worse("a", STALE, subject) == [name]


def test_an_excused_row_keeps_the_attributes_that_all_of_the_controls_share():
    def link(text, look="city"):
        return row(node("a", text, attributes={"class": look, "href": f"/{text}"}))

    control = showing(STALE, link("Salem"), "\n", link("Sedona"))
    assert never_worse("a", control, showing(RIGHT, link("Seattle"))) == []
    assert never_worse("a", control, showing(RIGHT, link("Seattle", "gone"))) == ["dom:results-row"]


def test_in_b_screen_and_server_must_tell_the_same_ending():
    doubled, before = ended_wrong("b"), scenario("b").state
    assert never_worse("b", doubled, ended("b")) == []
    assert never_worse("b", doubled, ended("b", server=doubled.server)) == ["dom:items-row"]
    assert never_worse("b", doubled, ended("b", doubled.screen)) == ["server:items"]
    assert never_worse("b", doubled, ended("b", {"items": ["Anvil", "Broom"]}, before)) == [
        "dom:items-row",
        "server:items",
    ]


def test_only_never_worse_may_spare_a_read_or_an_error():
    control = changed(RIGHT, errors=(BOOM,), **traffic(read(), read()))
    subject = changed(RIGHT, **traffic(read()))
    assert never_worse("a", control, subject) == []
    expected = ["error:uncaught-TypeError", "request:search"]
    assert names(broken("transparent", scenario("a"), control, subject)) == expected


def test_an_error_hides_no_second_one_that_differs_only_in_a_number():
    def logging(*statuses):
        return changed(RIGHT, errors=tuple(PageError(kind="console", message=f"Got {each}") for each in statuses))

    assert never_worse("a", logging(404), logging(404, 500)) == ["error:console"]
    assert never_worse("a", logging(404, 500), logging(500)) == []
