from random import Random

import pytest

from compatctl.judge.cause_titles import CONDITIONS
from compatctl.judge.causes import Sighting, causes_of
from compatctl.judge.facets.errors import NO_ERROR
from compatctl.judge.impact import impact_of
from compatctl.judge.tracing import MOST_TRIES, trace
from compatctl.records.summary import Difference
from compatctl.records.trial import CheckResult
from tests.judge.made import broken, record, scenario

MEMBERS = [f"Thing.prototype.member{nth:02}" for nth in range(70)]


def traced(names, left_with):
    search, tries = trace(set(names), MEMBERS), 0
    try:
        members = next(search)
        while True:
            tries += 1
            members = search.send(left_with(set(members)))
    except StopIteration as done:
        return done.value, tries


@pytest.mark.parametrize("seed", range(50))
def test_each_difference_is_traced_to_the_members_that_it_needs_back(seed):
    random = Random(seed)
    needs = {
        f"dom:{name}": set(random.sample(MEMBERS, size)) for name, size in (("one", 1), ("two", random.randint(1, 2)))
    }
    found, _ = traced(needs, lambda back: {name for name, own in needs.items() if not own <= back})
    assert {name: set(members) for name, members in found.items()} == needs


def test_a_member_that_the_name_holds_is_tried_first():
    name = f"call:{MEMBERS[41]}.ordinary"
    assert traced([name], lambda back: set() if MEMBERS[41] in back else {name}) == ({name: (MEMBERS[41],)}, 1)


def test_a_difference_that_does_not_end_again_is_given_no_member_and_the_search_stops():
    found, tries = traced(["dom:a"], lambda back: {"dom:a"})
    assert not found.get("dom:a")
    assert tries <= MOST_TRIES


@pytest.mark.parametrize(
    ("name", "facet", "locator", "key", "impact"),
    [
        ("f", "request", "increment", "", "app"),
        ("navigation", "check", "push-one", "text", "app"),
        ("widgets", "look", "pixels", "", "app"),
        ("generated", "error", "build", "", "app"),
        ("generated", "call", "fetch", "ordinary", "api"),
        ("generated", "call", "user-paste", "field", "api"),
        ("generated", "call", "fetch", "request-init-frozen", "edge"),
        ("generated", "call", "fetch", "refused", "edge"),
        ("calls", "check", "fetch-body-form-data", "body", "api"),
        ("calls", "check", "fetch-init-inherited", "method", "edge"),
        ("platform", "check", "native-constructor:WebSocket", "", "edge"),
        ("platform", "error", "uncaught-TypeError", "", "api"),
    ],
)
def test_impact_follows_from_where_and_how(name, facet, locator, key, impact):
    found = Difference(facet=facet, locator=locator, key=key)
    assert impact_of(found, scenario(name)) == impact


def seen(name, trial, impact="app"):
    facet, _, locator = name.partition(":")
    return Sighting(Difference(facet=facet, locator=locator), impact, trial, trial)


def test_what_was_not_traced_is_grouped_by_the_trials_that_show_it():
    sightings = [seen("dom:a", "one"), seen("server:a", "one"), seen("dom:a", "two"), seen("time:b", "two")]
    causes = causes_of([*sightings, seen("look:c", "three")], {}, "edge")
    assert [cause.differences for cause in causes] == [("dom:a", "server:a", "time:b"), ("look:c",)]


def test_what_outlasts_a_patch_is_not_held_against_it():
    causes = causes_of(
        [seen("request:a", "one"), seen("look:b", "one")], {"request:a": ("fetch",), "look:b": ()}, "edge"
    )
    assert {cause.members: cause.differences for cause in causes} == {("fetch",): ("request:a",), (): ("look:b",)}


def test_a_patch_has_one_id_whatever_it_breaks_and_the_impact_of_the_gravest():
    slight, grave = seen("check:a", "one", "edge"), seen("dom:b", "two")
    members = dict.fromkeys(("check:a", "dom:b"), ("fetch",))
    (alone,), (both,) = (causes_of(each, members, "api") for each in ([slight], [slight, grave]))
    assert alone.id == both.id
    assert [(each.impact, each.fails) for each in (alone, both)] == [("edge", False), ("app", True)]


@pytest.mark.parametrize(
    ("control", "subject", "effect"),
    [
        ({"body": "a", "url": "/"}, {"threw": "TypeError: no body"}, "now throws TypeError: no body"),
        ({"threw": "TypeError: no body"}, {"body": "a"}, "no longer throws TypeError: no body"),
        ({"body": "a"}, {"body": "b", "uncaught": ["Error: late"]}, "now leaves uncaught Error: late"),
        ({"method": "PUT"}, {"method": "POST"}, 'gives method "POST" instead of "PUT"'),
        ("rejects with TypeError", "resolves", "resolves where it usually rejects with TypeError"),
        ({"a": 1, "b": 0, "c": 0}, {"a": 2, "b": 3, "c": 3}, "gives b 3 instead of 0"),
        (1, 2, "gives 2 instead of 1"),
        ({"body": "a" * 60}, {"body": "b"}, "gives another result (body)"),
        ({"body": "a"}, None, "never ends"),
    ],
)
def test_a_title_says_what_the_check_did(control, subject, effect):
    theirs = CheckResult(name="one", value=subject, status="done" if subject else "timeout")
    ours = record(checks=(CheckResult(name="one", value=control),))
    found = broken("transparent", scenario("calls"), ours, record(checks=(theirs,)))
    sightings = [Sighting(each, "api", "cell", "trial") for each in found]
    (cause,) = causes_of(sightings, {each.name: ("fetch",) for each in found}, "edge")
    assert cause.title == f"Through its patch of fetch, the check one {effect}"


@pytest.mark.parametrize(
    ("control", "subject", "effect"),
    [
        ("options is unchanged", "options is {}", "now changes options"),
        ("later, document.title is 1", "later, document.title is unchanged", "no longer changes document.title"),
        ("throws SyntaxError", "throws TypeError", "throws TypeError where it usually throws SyntaxError"),
        ("rejects with TypeError", "resolves to undefined", "no longer rejects with TypeError"),
        ("gives 1", f"gives {'2' * 60}", "gives another result"),
        ("no log", "log gets 1", "has another effect"),
    ],
)
def test_a_title_says_what_the_call_did(control, subject, effect):
    found = Difference(facet="call", locator="fetch", key="ordinary", control=control, subject=subject)
    assert causes_of([Sighting(found, "api", "cell", "trial")], {}, "edge")[0].title == f"fetch {effect}"


@pytest.mark.parametrize(
    ("locator", "control", "subject", "title"),
    [
        ("console", NO_ERROR, "Hydration failed.\n\nSee why", "A new error is logged: Hydration failed. See why"),
        ("console", NO_ERROR, f"Bad token {'x' * 200}", "A new error is logged: Bad token..."),
        ("console", "Not found", NO_ERROR, "An error is no longer logged: Not found"),
        ("uncaught-TypeError", NO_ERROR, "TypeError: no", "A new error is uncaught: TypeError: no"),
        ("csp-img-src", NO_ERROR, "blob", "A new error is reported by the content security policy: blob"),
        ("hang", "completed", "timeout", "The page hangs"),
    ],
)
def test_a_title_quotes_the_error_that_came_or_went(locator, control, subject, title):
    found = Difference(facet="error", locator=locator, control=control, subject=subject)
    assert causes_of([Sighting(found, "app", "cell", "trial")], {}, "edge")[0].title == title


def test_a_difference_in_a_call_of_another_member_is_that_members():
    def call(locator, last_line):
        found = Difference(facet="call", locator=locator, key="ordinary", code=f"const sheet = make();\n{last_line}")
        return Sighting(found, "api", "cell", "trial")

    sightings = [
        call("Sheet.prototype.addRule", "log(sheet.addRule());"),
        call("frame:Sheet.prototype.removeRule", "sheet.removeRule();\nlog(sheet.addRule());"),
        call("frame:Sheet.prototype.deleteRule", "log(sheet.deleteRule(sheet.addRule()));"),
    ]
    counts = {cause.members: len(cause.differences) for cause in causes_of(sightings, {}, "edge")}
    assert counts == {("Sheet.prototype.addRule",): 2, ("Sheet.prototype.deleteRule",): 1}


def under(conditions, key, change="same"):
    found = (Difference(facet="check", locator=f"condition-{each}", key=key, fingerprint=change) for each in conditions)
    return [Sighting(each, "api", "conditions", "conditions") for each in found]


def test_a_change_under_most_conditions_is_blamed_on_none_of_them():
    call = Sighting(Difference(facet="call", locator="fetch", key="ordinary"), "api", "generated", "generated")
    few = under(["storage-full", "worker"], "timer")
    causes = causes_of([call, *under(CONDITIONS, "fetch"), *under(CONDITIONS, "xhr"), *few], {}, "edge")
    assert {cause.title: len(cause.differences) for cause in causes} == {
        "fetch has another effect": len(CONDITIONS) + 1,
        "The page works differently whatever the page's conditions (xhr)": len(CONDITIONS),
        "The page works differently where storage is full": 1,
        "The page works differently when it is started in a worker": 1,
    }


def test_conditions_that_each_change_a_field_in_their_own_way_stay_apart():
    sightings = [found for each in CONDITIONS for found in under([each], "uncaught", change=each)]
    assert len(causes_of(sightings, {}, "edge")) == len(CONDITIONS)
