"""A plain sentence for a cause, from its most telling difference."""

import re
import textwrap
from collections.abc import Sequence

from compatctl.judge.facets.calls import REFUSED
from compatctl.judge.facets.errors import NO_ERROR
from compatctl.programs.generate import GESTURE
from compatctl.records.calls import FRAME, ORDINARY
from compatctl.records.summary import Difference

MOST_QUOTED = 48
"""Characters of a value that a title may hold."""
_ABSENT, _JSON_MARKS = '"absent"', '["]'
_ENDINGS = ('"resolves', '"rejects with ', '"throws ')
_RAISED = {"threw": "throws", "uncaught": "leaves uncaught"}
_COUNTED = re.compile(r"(\d+) x (\S+ [^\s?]+)")
_UNCHANGED = re.compile(r"(?:later, )?(.+) is unchanged")
_FAILURES = ("throws ", "rejects with ")
_OUTCOMES = (*_FAILURES, "gives ", "resolves ")
_ERRORS = {
    "build": "the app no longer builds",
    "boot": "the app no longer starts",
    "missed-step": "a step of the flow can no longer be taken",
    "never-quiet": "the page never comes to rest",
    "hang": "the page hangs",
    "crash": "the page crashes",
    "server-import": "importing it on a server throws",
}
_REPORTED = {"console": "logged", "uncaught": "uncaught", "csp": "reported by the content security policy"}
_BOOT_CHECKS = {
    "server-globals": "importing it on a server changes the server's globals",
    "server-rendered": "the page is no longer rendered on the server",
    "patched": "it patches the page although it is switched off",
    "worker": "it starts a worker although it is switched off",
    "active": "it does not start under the content security policy",
    "overlay": "its overlay does not show",
}
CONDITION = "condition-"
ANY_CONDITION = f"{CONDITION}any"
CONDITIONS = {
    "storage-blocked": "where storage is blocked",
    "storage-full": "where storage is full",
    "storage-junk": "where storage holds junk",
    "wrapped-before": "when another library has wrapped the same APIs first",
    "wrapped-after": "when another library wraps the same APIs afterwards",
    "strict-csp": "under a strict content security policy",
    "trusted-types": "where Trusted Types are required",
    "sandboxed-frame": "in a sandboxed frame",
    "hidden-frame": "in a hidden frame",
    "worker": "when it is started in a worker",
    "started-twice": "when it is started twice",
    "started-late": "when it is started after the app",
    "form-field-names": "in a form with fields called name, id or action",
}
_FACETS = {
    "request": "the app's requests change ({})",
    "server": "the server ends with other data ({})",
    "dom": "the page's content changes ({})",
    "look": "the page looks different ({})",
    "storage": "what the app stored changes ({})",
    "page": "the page behaves differently ({})",
    "time": "the page responds late ({})",
    "oracle": "the flow ends wrong",
}


def title_of(found: Difference, members: Sequence[str]) -> str:
    patch = " and ".join(member.replace(".prototype.", ".") for member in members)
    if found.facet == "call":
        form = "" if found.key in (ORDINARY, REFUSED) else f" ({_words(found.key)})"
        if found.locator.startswith(GESTURE):
            effect = f"a real {found.locator.removeprefix(GESTURE)} has another effect{form}"
        elif tuple(members) == (found.locator.removeprefix(FRAME),):
            return f"{patch} {_of_call(found)}{form}{', in a frame' * found.locator.startswith(FRAME)}"
        else:
            effect = f"{found.locator.replace('.prototype.', '.')} {_of_call(found)}{form}"
    elif found.facet == "check":
        effect = _of_check(found)
    elif found.facet == "error":
        effect = _of_error(found)
    elif found.after and found.facet in ("dom", "look"):
        effect = f"the page shows something else after {found.after}"
    elif (
        found.facet == "request" and (usual := _COUNTED.match(found.control)) and (now := _COUNTED.match(found.subject))
    ):
        effect = f"{usual[2]} is sent {_times(now[1])}" + (f" instead of {_times(usual[1])}" if usual[1] != "0" else "")
        effect = f"{usual[2]} is no longer sent as it was" if now[1] == "0" else effect
    else:
        effect = _FACETS.get(found.facet, "{} differs").format(found.locator)
    if patch:
        return f"Through its patch of {patch}, {effect}"
    return effect[0].upper() + effect[1:]


def _times(count: str) -> str:
    return {"1": "once", "2": "twice"}.get(count, f"{count} times")


def _words(name: str) -> str:
    return name.replace("-", " ")


def _of_error(found: Difference) -> str:
    reported = _REPORTED.get(found.locator.partition("-")[0])
    if found.locator == "build" and found.key:
        return f"the app {found.key} no longer builds"
    if not reported:
        return _ERRORS.get(found.locator, "the page's errors change")
    is_new = found.control == NO_ERROR
    message = found.subject if is_new else found.control
    start = textwrap.shorten(message, 2 * MOST_QUOTED, placeholder="...", break_on_hyphens=False)
    return f"a new error is {reported}: {start}" if is_new else f"an error is no longer {reported}: {start}"


def _of_call(found: Difference) -> str:
    failed, fails = (side.startswith(_FAILURES) for side in (found.control, found.subject))
    if failed != fails:
        return f"now {found.subject}" if fails else f"no longer {found.control}"
    if "the server gets" in found.control + found.subject:
        return "sends another request"
    for side, change in ((found.control, "now changes"), (found.subject, "no longer changes")):
        if state := _UNCHANGED.fullmatch(side):
            return f"{change} {state[1]}"
    if not (found.control.startswith(_OUTCOMES) and found.subject.startswith(_OUTCOMES)):
        return "has another effect"
    return f"{found.subject} where it usually {found.control}" if _is_short(found) else "gives another result"


def _is_short(found: Difference) -> bool:
    return max(len(found.control), len(found.subject)) <= MOST_QUOTED


def _of_check(found: Difference) -> str:
    if found.locator in _BOOT_CHECKS:
        return _BOOT_CHECKS[found.locator]
    if found.locator.startswith(CONDITION):
        what = "an error is uncaught" if found.key == "uncaught" else "the page works differently"
        if found.locator == ANY_CONDITION:
            return f"{what} whatever the page's conditions ({found.key})"
        condition = found.locator.removeprefix(CONDITION)
        return f"{what} {CONDITIONS.get(condition, f'under the condition {condition}')}"
    if found.locator == "retained":
        return f"what the page has let go of stays in memory ({_words(found.key)})"
    return f"the check {found.locator} {_of_result(found)}"


def _of_result(found: Difference) -> str:
    if found.key in _RAISED and found.control == _ABSENT:
        return f"now {_RAISED[found.key]} {found.subject.strip(_JSON_MARKS)}"
    if found.key in _RAISED and found.subject == _ABSENT:
        return f"no longer {_RAISED[found.key]} {found.control.strip(_JSON_MARKS)}"
    if found.subject == "timeout":
        return "never ends"
    if found.control.startswith(_ENDINGS) and found.subject.startswith(_ENDINGS):
        return f"{found.subject.strip(_JSON_MARKS)} where it usually {found.control.strip(_JSON_MARKS)}"
    if _is_short(found):
        return f"gives {f'{found.key} ' * bool(found.key)}{found.subject} instead of {found.control}"
    return "gives another result" + f" ({found.key})" * bool(found.key)
