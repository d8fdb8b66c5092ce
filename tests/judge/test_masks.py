"""Each mask hides its noise, and a real fault right beside it still shows."""

import pytest

from compatctl.records.trial import CheckResult, PageError
from tests.judge.made import broken, names, node, read, record, scenario, write

OURS, THEIRS = "http://b0123abcd.app.localhost:4001", "http://bfedc9876.app.localhost:5002"
OUR_STACK = f"\n    at f ({OURS}/a.js:1:2)\n    at async {OURS}/a.js:3:4\n    at Array.map (<anonymous>)"
THEIR_STACK = f"\n    at window.fetch ({THEIRS}/lib.js:9:9)\n    at div"
HYDRATION = "ngh ng-version ng-server-context _nghost-x _ngcontent-x jsaction data-reactroot data-v-app data-v-0a1b2c3d"


def page(*children, **fields):
    return record(dom=node("main", *children, test_id="view", **fields))


def logged(message):
    return record(errors=(PageError(kind="console", message=message),))


def sent(**headers):
    return record(requests=(write(headers={name.replace("_", "-"): value for name, value in headers.items()}),))


def differences(control, subject):
    return names(broken("transparent", scenario("h"), control, subject))


AT_AN_ADDRESS = {
    "text": (page, "dom:view"),
    "attribute": (lambda url: page(attributes={"href": url}), "dom:view"),
    "value": (lambda url: page(value=url), "dom:view"),
    "reading": (lambda url: record(screen={"link": (url,)}), "dom:link"),
    "error": (logged, "error:console"),
    "header": (lambda url: sent(referer=url), "request:create.referer"),
    "query": (lambda url: record(requests=(read(query=(("next", url),)),)), "request:search"),
    "body": (lambda url: record(requests=(write(body={"next": url}),)), "request:create"),
    "server": (lambda url: record(server={"next": url}), "server:next"),
    "check": (lambda url: record(checks=(CheckResult(name="place", value=url),)), "check:place"),
}
# The control, the same with noise, the same with noise and a fault, and the fault's name.
MASKS = {
    **{
        f"origin in {place}": (make(f"{OURS}/one"), make(f"{THEIRS}/one"), make(f"{THEIRS}/two"), name)
        for place, (make, name) in AT_AN_ADDRESS.items()
    },
    **{
        name: (page(), page(attributes={name: "1"}), page(attributes={name: "1", "data-value": "1"}), "dom:view")
        for name in (*HYDRATION.split(), "data-hk", "data-svelte-h")
    },
    "order of custom properties": (
        page(attributes={"style": "color: red; --a: 1; --b: 2;"}),
        page(attributes={"style": "color: red; --b: 2; --a: 1;"}),
        page(attributes={"style": "color: red; --b: 1; --a: 2;"}),
        "dom:view",
    ),
    "another host": (page(OURS), page(THEIRS), page("http://other.localhost:4001"), "dom:view"),
    "an outside port": (page(f"{OURS} a.test:1"), page(f"{THEIRS} a.test:1"), page(f"{THEIRS} a.test:2"), "dom:view"),
    "space between elements": (page(node("a")), page("\n", node("a"), " "), page("\n", node("a"), "."), "dom:view"),
    "split text": (page("ab"), page("a", "", "b"), page("a", " ", "b"), "dom:view"),
    "stack": (logged(f"no{OUR_STACK}"), logged(f"no{THEIR_STACK}"), logged(f"not{THEIR_STACK}"), "error:console"),
    "cut stack": (
        logged(f"no{OUR_STACK}"),
        logged(f"no{OUR_STACK}\n    at g (http://bfe"),
        logged(f"no{OUR_STACK}\nand more"),
        "error:console",
    ),
    "words after a stack": (
        logged(f"no{OUR_STACK} 404"),
        logged(f"no{THEIR_STACK}\n    at {THEIRS}/a.js:1:1 404"),
        logged(f"no{OUR_STACK} 500"),
        "error:console",
    ),
    "words like a stack": (
        logged(f"Needs\n  at least 3{OUR_STACK}"),
        logged(f"Needs\n  at least 3{THEIR_STACK}"),
        logged(f"Needs\n  at least 5{THEIR_STACK}"),
        "error:console",
    ),
    "Firefox's stack": (
        logged(f"no\nf@{OURS}/a.js:1:2"),
        logged(f"no\nasync*g@{THEIRS}/b.js:3:4"),
        logged(f"not\nf@{THEIRS}/a.js:1:2"),
        "error:console",
    ),
    "transport headers": (
        sent(host="a", connection="close", content_length="9", accept="a"),
        sent(host="b", connection="keep-alive", content_length="10", accept="a"),
        sent(host="b", accept="b"),
        "request:create.accept",
    ),
    "boundary": (
        sent(content_type="multipart/form-data; boundary=--1"),
        sent(content_type="multipart/form-data; boundary=--2"),
        sent(content_type="multipart/form-data"),
        "request:create.content-type",
    ),
    "added header": (sent(token="1"), sent(token="1", trace="2"), sent(trace="2"), "request:create.token"),
    "added cookie": (sent(cookie="a=1"), sent(cookie="b=2; a=1"), sent(cookie="b=2; a=3"), "request:create.cookie:a"),
    "order of keys": (
        record(server={"row": {"a": 1, "b": True}}),
        record(server={"row": {"b": True, "a": 1}}),
        record(server={"row": {"b": 1, "a": 1}}),
        "server:row",
    ),
    "a reading outside the root": (
        record(dom=node("main"), screen={"toast": ("Saved",)}),
        record(dom=node("main", " "), screen={"toast": ("Saved",)}),
        record(dom=node("main", " "), screen={"toast": ("Failed",)}),
        "dom:toast",
    ),
}


@pytest.mark.parametrize(("control", "noisy", "faulty", "name"), MASKS.values(), ids=MASKS)
def test_a_mask_hides_noise_but_not_the_fault_beside_it(control, noisy, faulty, name):
    assert differences(control, noisy) == []
    assert differences(control, faulty) == [name]


@pytest.mark.parametrize(
    "change", [{"value": "x"}, {"checked": True}, {"visible": False}, {"attributes": {"disabled": ""}}]
)
def test_the_live_state_of_an_element_is_compared(change):
    usual = {"test_id": "field", "value": "", "checked": False}
    assert differences(page(node("input", **usual)), page(node("input", **usual | change))) == ["dom:field"]


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        ([{"value": {"status": 200, "ok": True}}], []),
        ([{"value": {"status": 200, "ok": 1}}], ["check:get.ok"]),
        ([{"value": {"status": 200}}], ["check:get.ok"]),
        ([{"status": "timeout"}], ["check:get"]),
        ([{"status": "unsupported"}], ["check:get"]),
        ([], ["check:get"]),
    ],
)
def test_checks_are_compared_field_by_field(theirs, expected):
    control = record(checks=(CheckResult(name="get", value={"ok": True, "status": 200}),))
    assert differences(control, record(checks=[CheckResult(name="get", **check) for check in theirs])) == expected


def test_names_hold_nothing_that_the_subject_chose():
    badge = node("acme-badge", "acme", test_id="acme", attributes={"id": "acme"})
    subject = record(
        dom=node("main", node("p", f"{THEIRS} 7"), badge, test_id="view"),
        errors=(PageError(kind="uncaught", name="AcmeError", message="acme"),),
        requests=(read(route=None, path="/api/acme/7"), write(body="acme", headers={"x-acme": "7"})),
    )
    expected = ["dom:view", "error:uncaught", "request:create", "request:unrouted"]
    assert differences(page(node("p", "6")), subject) == expected


def test_a_long_value_is_shown_where_it_parts():
    [found] = broken("transparent", scenario("h"), page("x" * 900 + "ours"), page("x" * 900 + "theirs"))
    assert found.control.endswith("xours") and found.subject.endswith("xtheirs") and len(found.subject) < 310
