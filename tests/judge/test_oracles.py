import pytest

from compatctl.judge.oracle import listed_ending, what_is_wrong
from tests.judge.made import changed, ended, scenario

ITEMS = [{"id": "1", "name": "Anvil"}, {"id": "2", "name": "Broom"}]
NOTES = [{"id": "1", "text": "Buy stamps"}, {"id": "2", "text": "Jam"}, {"id": "3", "text": "Tea"}]
WRONG = [
    ("a", {"results": ["Seaton", "Seattle"]}, {}),
    ("a", {"results": []}, {}),
    ("b", {"items": ["Anvil", "Broom", "Cup", "Cup"]}, {}),
    ("b", {}, {"items": ITEMS}),
    ("c", {"left": ["Ferry times"], "right": ["Harbour weather"]}, {}),
    ("c", {"right": [""]}, {}),
    ("d", {"todos": ["Water plants: done", "Pay rent: done", "Book train: done"]}, {}),
    ("d", {"error": []}, {}),
    ("d", {}, {"todos": scenario("d").state["todos"]}),
    ("e", {"notes": ["Buy stamps", "Tea", "Jam (waiting)"]}, {}),
    ("e", {}, {"notes": NOTES}),
    ("f", {"counter": ["4"]}, {}),
    ("f", {}, {"counter": 6}),
    ("g", {"details": ["Oak", "Elm", "Ash", "Fir", "Yew"]}, {}),
    ("g", {"tick": ["7"]}, {}),
    ("h", {"results": ["Toledo", "Topeka"]}, {}),
    ("h", {"items": ["Anvil", "Broom"]}, {}),
    ("h", {}, {"items": ITEMS}),
]


@pytest.mark.parametrize(("name", "screen", "server"), WRONG)
def test_each_oracle_says_what_is_wrong(name, screen, server):
    assert what_is_wrong(scenario(name), ended(name)) is None
    assert next(iter(screen | server)) in what_is_wrong(scenario(name), ended(name, screen, server))


@pytest.mark.parametrize("name", "abcdefgh")
def test_a_page_that_was_never_read_has_no_ending(name):
    unread = changed(ended(name), screen={})
    assert what_is_wrong(scenario(name), unread)
    assert listed_ending(scenario(name), unread) is None


def test_a_scenario_without_an_oracle_counts_as_right():
    assert what_is_wrong(scenario("calls"), ended("calls")) is None
