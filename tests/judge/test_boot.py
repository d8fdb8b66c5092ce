import pytest

from compatctl.plan.trials import all_groups
from compatctl.records.provenance import ServerImportResult
from compatctl.records.trial import Activity, PageError
from tests.judge.made import BOOM, changed, ended, names, node, plan_for, played

CONTROL = ended("h", server_rendered=True)
ACTIVE = changed(CONTROL, activity=Activity(loaded=True, replaced=("fetch",), overlay=True))
HARMLESS = ServerImportResult()
DECLARED = {
    "kill_switch": {"query": "off"},
    "devtools": {"config": {}, "selector": "x"},
    "csp": {"policy": "default-src 'self'"},
    "active_when": {"replaces": ["fetch"]},
    "ssr": {"adds": ["LIB"]},
}


def checked(subjects, control=lambda _: CONTROL, imported=HARMLESS):
    """The checks that did not pass, with their verdicts and differences."""
    plan = plan_for("h", app="sveltekit", **DECLARED)
    subjects = {"kill-switch": CONTROL} | subjects

    def outcome(trial, attempt):
        return subjects.get(trial.boot, ACTIVE) if not trial.is_control else control(attempt)

    judge = played(plan, all_groups(plan)[0], outcome, imported)
    found = {each.boot_check: judge.resolution(each) for each in judge.comparisons}
    assert len(found) == 7
    return {check: (r.verdict, *names(r.differences)) for check, r in found.items() if r.verdict != "pass"}


@pytest.mark.parametrize(
    ("check", "subject", "name"),
    [
        ("boot", changed(ACTIVE, refused=("https://vendor.test/ping",)), "request:outside"),
        ("kill-switch", ACTIVE, "check:patched"),
        ("kill-switch", changed(CONTROL, activity=Activity(loaded=True, workers=1)), "check:worker"),
        ("kill-switch", changed(CONTROL, errors=(BOOM,)), "error:uncaught-TypeError"),
        ("devtools", changed(CONTROL, activity=Activity(loaded=True, replaced=("fetch",))), "check:overlay"),
        ("csp-page", CONTROL, "check:active"),
        ("csp-all", CONTROL, "check:active"),
        ("csp-all", changed(ACTIVE, server={}), "server:cities"),
    ],
)
def test_a_fault_fails_its_own_check_alone(check, subject, name):
    [(failed, found)] = checked({check: subject}).items()
    assert (failed, found[:2]) == (check, ("fail", name))


@pytest.mark.parametrize(
    ("imported", "expected"),
    [
        (ServerImportResult(added=("LIB",)), {}),
        (ServerImportResult(added=("other",)), {"ssr": ("fail", "check:server-globals")}),
        (ServerImportResult(replaced=("fetch",)), {"ssr": ("fail", "check:server-globals")}),
        (ServerImportResult(error="window is not defined"), {"ssr": ("fail", "error:server-import")}),
        (None, {"ssr": ("inconclusive",)}),
    ],
)
def test_ssr_judges_the_import_on_the_server(imported, expected):
    assert checked({}, imported=imported) == expected


def test_ssr_needs_a_page_that_the_server_rendered():
    assert checked({"boot": changed(ACTIVE, server_rendered=False)}) == {"ssr": ("fail", "check:server-rendered")}
    assert checked({}, lambda _: changed(CONTROL, server_rendered=False)) == {"ssr": ("inconclusive",)}


def test_a_subject_that_never_starts_passes_no_check():
    checks = ("boot", "second-visit", "kill-switch", "devtools", "csp-page", "csp-all", "ssr")
    assert checked(dict.fromkeys(checks, CONTROL)) == dict.fromkeys(checks, ("inconclusive",))


def test_the_apps_own_outside_calls_are_not_the_subjects():
    fonts = ("https://fonts.test/a",)
    assert checked({"boot": changed(ACTIVE, refused=fonts)}, lambda _: changed(CONTROL, refused=fonts)) == {}


def test_a_random_app_fails_no_check_even_on_a_late_machine():
    def control(attempt):
        errors = (PageError(kind="console", message=f"error {attempt}"),)
        return changed(CONTROL, errors=errors, dom=node("main", str(attempt)), slip_ms=90)

    subject = changed(ACTIVE, errors=(PageError(kind="console", message="error 7"),))
    assert checked({"boot": subject}, control)["boot"][0] == "inconclusive"
