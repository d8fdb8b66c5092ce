from random import Random

import pytest

from compatctl.judge.boot import traced_import
from compatctl.judge.cause_titles import CONDITIONS
from compatctl.judge.causes import causes_of
from compatctl.judge.facets.errors import NO_ERROR
from compatctl.judge.faults import Sighting
from compatctl.judge.impact import impact_of
from compatctl.judge.tracing import MOST_TRIES, trace
from compatctl.records.provenance import ServerImportResult
from compatctl.records.summary import Difference
from compatctl.records.trial import CauseRecord, CheckResult
from tests.judge.made import BOOM, broken, plan_for, record, scenario, summary_of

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
        ("conditions", "check", "condition-worker", "uncaught", "edge"),
        ("h", "check", "server-globals", "", "edge"),
        ("calls", "check", "fetch-body-form-data", "body", "api"),
        ("calls", "check", "fetch-init-inherited", "method", "edge"),
        ("platform", "check", "native-constructor:WebSocket", "", "edge"),
        ("platform", "error", "uncaught-TypeError", "", "api"),
        ("conditions", "error", "console", "", "edge"),
        ("f", "error", "console", "", "app"),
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
    causes = causes_of([*sightings, seen("look:c", "three")], [], "edge")
    assert [cause.differences for cause in causes] == [("dom:a", "server:a", "time:b"), ("look:c",)]


def searched(members, **more):
    return [CauseRecord(group="", members=members, **more)]


def test_what_outlasts_a_patch_is_not_held_against_it():
    search = searched({"request:a": ("fetch",), "look:b": ()})
    causes = causes_of([seen("request:a", "one"), seen("look:b", "one")], search, "edge")
    assert {cause.members: cause.differences for cause in causes} == {("fetch",): ("request:a",), (): ("look:b",)}


def test_a_fault_has_one_id_wherever_it_shows_and_the_impact_of_the_gravest():
    slight, grave = seen("check:a", "one", "edge"), seen("dom:b", "two")
    search = searched(dict.fromkeys(("check:a", "dom:b"), ("fetch",)))
    (alone,), (both,) = (causes_of(each, search, "api") for each in ([slight], [slight, grave]))
    assert alone.id == both.id
    assert [(each.impact, each.fails) for each in (alone, both)] == [("edge", False), ("app", True)]


def of_checks(name, **results):
    """Each result is the control's value and the subject's. All are traced to fetch."""
    ours, theirs = (
        record(
            checks=tuple(
                CheckResult(name=check.replace("_", "-"), value=both[at], status="done" if both[at] else "timeout")
                for check, both in results.items()
            )
        )
        for at in (0, 1)
    )
    found = broken("transparent", scenario(name), ours, theirs)
    sightings = [Sighting(each, impact_of(each, scenario(name)), "cell", "trial", scenario(name)) for each in found]
    return causes_of(sightings, searched({each.name: ("fetch",) for each in found}), "edge")


SENT = {"method": "DELETE", "query": "", "type": None, "headers": {"x-lab-a": "1"}, "body": ""}


@pytest.mark.parametrize(
    ("control", "subject", "effect"),
    [
        ({"body": "a", "url": "/"}, {"threw": "TypeError: no body"}, "now throws TypeError: no body"),
        ({"threw": "TypeError: no body"}, {"body": "a"}, "is no longer refused"),
        ({"body": "a"}, {"body": "b", "uncaught": ["Error: late"]}, "now throws Error: late"),
        (SENT, SENT | {"method": "GET", "headers": {}}, 'is sent with another method: "GET" instead of "DELETE"'),
        ("rejects with TypeError", "resolves", "is no longer refused"),
        ({"isKept": 1}, {"isKept": 2}, "has another effect: is kept is 2 instead of 1"),
        ({"body": "a" * 60}, {"body": "b"}, "has another effect"),
        ({"body": "a"}, None, "never ends"),
    ],
)
def test_a_title_says_what_a_developer_would_see(control, subject, effect):
    (cause,) = of_checks("calls", fetch_input_url=(control, subject))
    assert cause.title == f"A fetch of a URL object {effect}"


def test_one_members_unrelated_faults_are_a_cause_each_and_a_changed_request_is_never_edge():
    causes = of_checks(
        "calls",
        fetch_init_request=(SENT, SENT | {"method": "GET", "headers": {}}),
        fetch_init_inherited=(SENT, SENT | {"method": "GET", "body": "other"}),
        fetch_headers_map=(SENT, SENT | {"headers": {}}),
        fetch_options_request=({"referrer": "/from"}, {"referrer": "/"}),
    )
    assert [(each.impact, len(each.differences)) for each in causes] == [("api", 4), ("api", 1), ("api", 1)]
    assert len({each.id for each in causes}) == 3


def call(member, form="ordinary", change="result", **more):
    found = Difference(facet="call", locator=member, key=form, change=change, **more)
    return Sighting(found, impact_of(found, scenario("generated")), "cell", "trial")


def test_members_that_take_no_arguments_are_one_cause_but_not_one_that_swallows_errors():
    lenient = [call(member, "no-arguments", "accepts") for member in ("setTimeout", "fetch", "atob")]
    swallowing = [call("atob", form, "accepts") for form in ("data-symbol", "detached")]
    causes = causes_of([*lenient, *swallowing], [], "edge")
    assert [each.members for each in causes] == [("atob",), ("fetch", "setTimeout")]
    assert causes[1].title == "A call with no arguments no longer throws: fetch, setTimeout"


def test_the_many_ways_in_which_a_broken_member_goes_wrong_are_one_cause():
    ways = [call("atob"), call("atob", "data-empty", "throws"), call("atob", "data-symbol", "accepts")]
    assert len(causes_of(ways, [], "edge")) == 1


@pytest.mark.parametrize(
    ("error", "causes"), [("TypeError", 1), ("DataCloneError", 1), ("RangeError", 2), ("Error", 2)]
)
def test_an_error_that_no_wrong_value_explains_is_a_cause_beside_it(error, causes):
    ways = [call("structuredClone"), call("structuredClone", "value-null", "throws", subject=f"throws {error}")]
    assert len(causes_of(ways, [], "edge")) == causes


def test_a_fault_is_named_by_a_call_of_its_own_member():
    passing = call("XMLHttpRequest.prototype.setRequestHeader", "name-number", "body")
    own = call("XMLHttpRequest.prototype.send", "body-odd-text", "body", code="a longer program")
    search = searched({each.difference.sought_as: ("XMLHttpRequest.prototype.send",) for each in (passing, own)})
    (cause,) = causes_of([passing, own], search, "edge")
    assert cause.title == "The request of XMLHttpRequest.send is sent with another body (body odd text)"


def test_a_history_that_cannot_be_traced_goes_with_the_member_that_was_seen_to_change_it_so():
    plain = call("XMLHttpRequest.prototype.send", change="body")
    wrapped = call("XMLHttpRequest.prototype.open", "wrapped-before", "body", code="it.open();\nit.send('a');\nlog();")
    search = searched({plain.difference.sought_as: ("XMLHttpRequest.prototype.send",)})
    assert len(causes_of([plain, wrapped], search, "edge")) == 1


def test_an_untraced_request_is_not_put_down_to_the_fetch_that_waits_for_it():
    beacon = call("Navigator.prototype.sendBeacon", change="body", code="navigator.sendBeacon();\nawait fetch();")
    causes = causes_of([beacon, call("fetch", change="method")], [], "edge")
    assert {each.members for each in causes} == {("Navigator.prototype.sendBeacon",), ("fetch",)}


def test_a_line_that_the_browser_refuses_is_no_ordinary_call():
    assert call("document.adoptedStyleSheets", control="throws NotAllowedError").impact == "edge"


def test_a_wrapper_that_a_replaced_class_skips_is_that_classs_fault():
    sightings = [call("FontFace", "subclass"), call("FontFace.prototype.load", "wrapped-after")]
    search = searched({each.difference.sought_as: ("FontFace",) for each in sightings})
    assert len(causes_of(sightings, search, "edge")) == 1


def test_code_that_shows_another_kind_of_change_than_the_title_is_not_printed():
    sightings = [call("WebSocket"), call("WebSocket", "without-new", "accepts")]
    (cause,) = causes_of(sightings, searched({}, code={sightings[1].difference.shown_as: "WebSocket()"}), "edge")
    assert cause.code == ""


def test_an_import_that_throws_on_a_server_has_its_line_and_its_code():
    imported = ServerImportResult(error="ReferenceError: no window", specifier="lib", line="lib/index.js:4")
    found = Difference(facet="error", locator="server-import", subject=imported.error)
    (cause,) = causes_of([Sighting(found, "app", "cell", "trial")], traced_import(imported), "edge")
    assert cause.source == ("lib/index.js:4",)
    assert 'await import("lib");' in cause.code


def test_a_request_that_the_control_never_makes_is_not_said_to_come_more_often():
    counts = {"control": "0 x GET /tasks/NaN", "subject": "3 x GET /tasks/NaN"}
    found = Difference(facet="request", locator="app-server", place="GET /tasks/NaN", change="repeats", **counts)
    (cause,) = causes_of([Sighting(found, "app", "cell", "trial")], [], "edge")
    assert cause.title == "GET /tasks/NaN is sent only with the subject"


def test_two_writes_that_one_member_harms_in_two_ways_are_two_causes():
    def write(place, change):
        found = Difference(facet="request", locator="app-server", place=place, change=change, fingerprint=change)
        return Sighting(found, "app", "cell", "trial")

    sightings = [write("POST /notes", "repeats"), write("POST /pay", "loses"), seen("dom:list", "trial")]
    search = searched({each.difference.sought_as: ("fetch",) for each in sightings})
    assert {each.title: each.fingerprints["request:app-server"] for each in causes_of(sightings, search, "edge")} == {
        "Through its patch of fetch, POST /notes is sent more often": ("repeats",),
        "Through its patch of fetch, POST /pay is not sent": ("loses",),
    }


def test_a_cause_has_only_code_that_was_seen_to_show_it():
    sightings = [call("atob", code="atob();")]
    assert causes_of(sightings, [], "edge")[0].code == ""
    assert causes_of(sightings, searched({}, code={"call:atob.ordinary result": "seen"}), "edge")[0].code == "seen"


def test_an_error_for_want_of_a_body_is_explained_on_a_real_app_alone():
    found = Difference(facet="error", locator="uncaught", subject="Cannot read properties of null (reading 'append')")
    sightings = [Sighting(found, "app", "app/default/load/default", "trial")]
    assert "DOMContentLoaded" in causes_of(sightings, [], "edge", ["app"])[0].advice
    assert causes_of(sightings, [], "edge")[0].advice == ""


@pytest.mark.parametrize(
    ("change", "control", "subject", "effect"),
    [
        ("arguments", "options is unchanged", "options is {}", "changes the object that it is given"),
        ("error", "throws SyntaxError", "throws TypeError", "throws TypeError where it usually throws SyntaxError"),
        ("accepts", "rejects with TypeError", "resolves to undefined", "is no longer refused"),
        ("result", "gives 1", f"gives {'2' * 60}", "gives another result"),
        ("result", "no log (number 2)", "log gets 1", "runs a callback that would not have run"),
        ("result", "later, log gets 1", "later, no log", "no longer runs a callback"),
        ("result", "log gets 1", "log gets 2", "has another effect"),
    ],
)
def test_a_title_says_what_the_call_did(change, control, subject, effect):
    sighting = call("fetch", change=change, control=control, subject=subject)
    assert causes_of([sighting], [], "edge")[0].title == f"fetch {effect}"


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
    assert causes_of([Sighting(found, "app", "cell", "trial")], [], "edge")[0].title == title


def test_a_difference_in_a_call_of_another_member_is_that_members():
    def call(locator, last_line):
        found = Difference(facet="call", locator=locator, key="ordinary", code=f"const sheet = make();\n{last_line}")
        return Sighting(found, "api", "cell", "trial")

    sightings = [
        call("Sheet.prototype.addRule", "log(sheet.addRule());"),
        call("frame:Sheet.prototype.removeRule", "sheet.removeRule();\nlog(sheet.addRule());"),
        call("frame:Sheet.prototype.removeRule", "sheet.removeRule();\nsheet.addRule();\nlog(sheet.cssRules);"),
        call("frame:Sheet.prototype.deleteRule", "log(sheet.deleteRule(sheet.addRule()));"),
    ]
    counts = {cause.members: len(cause.differences) for cause in causes_of(sightings, [], "edge")}
    assert counts == {("Sheet.prototype.addRule",): 2, ("Sheet.prototype.deleteRule",): 1}


def under(conditions, key, change="same"):
    found = (Difference(facet="check", locator=f"condition-{each}", key=key, fingerprint=change) for each in conditions)
    return [Sighting(each, "api", "conditions", "conditions") for each in found]


def test_a_change_under_most_conditions_is_blamed_on_none_of_them():
    call = Sighting(Difference(facet="call", locator="fetch", key="ordinary"), "api", "generated", "generated")
    few = under(["storage-full", "worker"], "timer")
    causes = causes_of([call, *under(CONDITIONS, "fetch"), *under(CONDITIONS, "xhr"), *few], [], "edge")
    assert {cause.title: len(cause.differences) for cause in causes} == {
        "fetch has another effect": len(CONDITIONS) + 1,
        "On any page, an XMLHttpRequest fails": len(CONDITIONS),
        "Where storage is full, a timer does not run": 1,
        "When it is started in a worker, a timer does not run": 1,
    }


@pytest.mark.parametrize(("impact", "causes"), [("api", 2), ("app", 3)])
def test_a_logged_error_goes_with_the_condition_that_was_seen_to_bring_it(impact, causes):
    policy, storage = under(["strict-csp"], "violations") + under(["storage-full"], "timer")
    logged = Sighting(Difference(facet="error", locator="console", place="No worker"), impact, "cell", "conditions")
    search = searched({}, brought_by={logged.difference.sought_as: policy.difference.shown_as})
    assert len(causes_of([policy, storage, logged], search, "edge")) == causes


def test_each_error_that_came_under_a_condition_is_part_of_its_cause():
    errors = [
        Difference(facet="error", locator="uncaught", subject=text, place=text, during=("condition-storage-junk",))
        for text in ("Unexpected end", 'Unexpected token "%"')
    ]
    conditions = under(["storage-junk"], "uncaught") + under(["worker"], "timer")
    sightings = [*conditions, *(Sighting(each, "api", "conditions", "conditions") for each in errors)]
    assert len(causes_of(sightings, [], "edge")) == 2


def test_conditions_that_each_change_a_field_in_their_own_way_stay_apart():
    sightings = [found for each in CONDITIONS for found in under([each], "uncaught", change=each)]
    assert len(causes_of(sightings, [], "edge")) == len(CONDITIONS)


def of_calls(*calls):
    """Each call is a member, a form, a kind of change and perhaps a fingerprint. Gives the forms of each cause."""
    found = [
        Difference(facet="call", locator=member, key=form, change=change, fingerprint="".join(print_) or str(nth))
        for nth, (member, form, change, *print_) in enumerate(calls)
    ]
    sightings = [Sighting(each, impact_of(each, scenario("generated")), "cell", "trial") for each in found]
    return sorted(cause.differences for cause in causes_of(sightings, [], "edge"))


def test_options_that_are_ignored_are_one_cause_whatever_they_held():
    calls = (("fetch", "inherited", change) for change in ("method", "body", "headers", "throws"))
    assert of_calls(*calls) == [("call:fetch.inherited",)]


def test_a_history_has_a_cause_of_its_own_only_for_what_needs_it():
    calls = ("fetch", "ordinary", "method"), ("fetch", "started-late", "method"), ("fetch", "stopped", "result")
    assert of_calls(*calls) == [("call:fetch.ordinary", "call:fetch.started-late"), ("call:fetch.stopped",)]


@pytest.mark.parametrize(("members", "causes"), [(3, 3), (4, 1)])
def test_many_members_that_change_alike_are_one_cause(members, causes):
    assert len(of_calls(*((f"member{nth}", "ordinary", "result", "same") for nth in range(members)))) == causes


@pytest.mark.parametrize(
    ("checks", "impact"),
    [(["fetch-init-null"], "edge"), (["fetch-init-null", "fetch-get"], "api"), ([], "api")],
)
def test_an_uncaught_error_has_the_impact_of_the_checks_in_which_it_came(checks, impact):
    def ran(raising, **fields):
        values = {name: {"uncaught": ["in promise: TypeError: boom"]} for name in raising}
        every = ("fetch-init-null", "fetch-get")
        return record(
            checks=tuple(CheckResult(name=e, status="done", value=values.get(e, {})) for e in every), **fields
        )

    causes = summary_of(plan_for("calls"), ran([]), ran(checks, errors=(BOOM,))).causes
    assert {each.impact for each in causes} == {impact}
