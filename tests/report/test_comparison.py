from compatctl.report.comparison import dom_difference
from compatctl.report.timeline import timeline
from tests.report.made_up import record


def test_a_long_timeline_shows_the_first_differing_event_and_aligns_again():
    events = [f"GET /{number}" for number in range(500)]
    shown = timeline(record(happenings=events), record(happenings=events[:300] + events[301:]))
    assert [(each.control.what, each.subject) for each in shown.moments if each.differs] == [("request GET /300", None)]
    assert (shown.earlier, len(shown.moments), shown.cut_short) == (280, 60, True)


def test_the_dom_difference_shows_where_long_lines_part():
    lines = dom_difference(record("x" * 900 + "left"), record("x" * 900 + "right"))
    assert [(sign, line[-5:]) for sign, line in lines if sign != " "] == [("-", "xleft"), ("+", "right")]


def test_a_port_is_no_difference_and_an_unread_dom_is_not_an_equal_one():
    one, other = (record(f"http://127.0.0.1:{port}/a", origin=f"http://127.0.0.1:{port}") for port in (4001, 4002))
    assert dom_difference(one, other) == []
    assert dom_difference(one, record(steps=())) is None
