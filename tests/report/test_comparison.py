from compatctl.records.trial import ApiCall
from compatctl.report.comparison import dom_difference
from compatctl.report.timeline import timeline
from tests.report.made_up import record
from tests.report.real import pictured


def test_a_long_timeline_shows_the_first_differing_event_and_aligns_again():
    events = [f"GET /{number}" for number in range(500)]
    shown = timeline(record(happenings=events), record(happenings=events[:300] + events[301:]))
    assert [(each.control.what, each.subject) for each in shown.moments if each.differs] == [("request GET /300", None)]
    assert (shown.earlier, len(shown.moments), shown.cut_short) == (280, 60, True)


def test_a_real_apps_timeline_has_each_steps_calls_in_any_order():
    cart, user, save = (
        ApiCall(method="GET", path=path, step=at) for path, at in (("/cart", 1), ("/me", 1), ("/save", 3))
    )
    control, subject = (
        pictured("off", [""] * 5, other_calls=own) for own in ([cart, user, save], [user, cart, save, save])
    )
    moments = timeline(control, subject, by_step=True).moments
    assert [each.subject.what for each in moments[:3]] == [
        'click the link "Cart"',
        "request GET /cart",
        "request GET /me",
    ]
    assert [(each.control, each.subject) for each in moments if each.differs] == [
        (None, ("step 3", "request GET /save"))
    ]


def test_the_dom_difference_shows_where_long_lines_part():
    lines = dom_difference(record("x" * 900 + "left"), record("x" * 900 + "right"))
    assert [(sign, line[-5:]) for sign, line in lines if sign != " "] == [("-", "xleft"), ("+", "right")]


def test_a_port_is_no_difference_and_an_unread_dom_is_not_an_equal_one():
    one, other = (record(f"http://127.0.0.1:{port}/a", origin=f"http://127.0.0.1:{port}") for port in (4001, 4002))
    assert dom_difference(one, other) == []
    assert dom_difference(one, record(steps=())) is None
