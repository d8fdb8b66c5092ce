"""A plain sentence for a cause, from its most telling difference."""

import re
import textwrap
from collections.abc import Sequence

from compatctl.definitions.scenario import Scenario
from compatctl.judge.facets.calls import REFUSED
from compatctl.judge.facets.checks import by_pattern
from compatctl.judge.facets.errors import NO_ERROR
from compatctl.judge.impact import OF_A_REQUEST
from compatctl.programs.histories import HISTORIES, WAS_HEARD
from compatctl.programs.page import WRITTEN
from compatctl.records.calls import ELEMENT, FRAME, GESTURE, NAME, ORDINARY, is_member
from compatctl.records.summary import Difference
from compatctl.values import Change

MOST_QUOTED = 48
"""Characters of a value that a title may hold."""
NO_ARGUMENTS = "no-arguments"
_ATTRIBUTE = re.compile(r' ([\w-]+)=\\"')
_CHANGES: dict[Change, str] = {
    "throws": "now fails",
    "never-ends": "never ends",
    "accepts": "is no longer refused",
    "repeats": "is sent more often",
    "loses": "is not sent",
    "method": "is sent with another method",
    "address": "is sent to another address",
    "body": "is sent with another body",
    "headers": "is sent with other headers",
    "referrer": "is sent with another referrer",
    "options": "is sent with other options",
    "order": "is sent in another order",
    "error": "fails with another error",
    "connection": "leaves its connection open",
    "result": "has another effect",
    "arguments": "changes the object that it is given",
    "memory": "stays in memory after the page has let go of it",
    "freezes": "freezes, or slows down much faster than it grows",
    "inspection": "no longer looks like the browser's own",
}
_TASKS = {
    "fetch": "a fetch fails",
    "xhr": "an XMLHttpRequest fails",
    "writes": "the app's requests do not arrive once each",
    "timer": "a timer does not run",
    "click": "a click is lost",
    "events": "clicks and keys are lost",
    "sent": "a form is not sent as it was",
    "history": "history.pushState fails",
    "storage": "sessionStorage fails",
    "elements": "the app's elements go wrong",
}
_ERRORS = {
    "build": "the app no longer builds",
    "boot": "the app no longer starts",
    "missing-worker": "the build leaves out the script of a worker",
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
_GESTURES = {
    "hover": "moving the mouse",
    "wheel": "turning the wheel",
    "control-wheel": "turning the wheel with Control held",
    "shift-wheel": "turning the wheel with Shift held",
    "control-click": "a click with Control held",
    "cancelled-wheel": "a turn of the wheel that the app cancels",
    "cancelled-control-wheel": "a turn of the wheel that the app cancels, with Control held,",
    "cancelled-click": "a click that the app cancels",
    "cancelled-keys": "a key that the app cancels",
    "type": "typing",
    "enter": "pressing Enter",
    "tab": "pressing Tab",
    "compose": "typing with an input method",
    "error": "an uncaught error",
    "rejection": "an unhandled rejection",
    "hash": "a change of the address's fragment",
}
_NAMES = {
    "id": "the id",
    "class": "the class",
    "element": "the custom element",
    "global": "the global",
    "local": "the localStorage key",
    "session": "the sessionStorage key",
    "cookie": "the cookie",
}
CONDITION = "condition-"
CONDITIONS = {
    "storage-blocked": "where storage is blocked",
    "storage-full": "where storage is full",
    "storage-junk": "where storage holds junk",
    "strict-csp": "under a strict content security policy",
    "trusted-types": "where Trusted Types are required",
    "sandboxed-frame": "in a sandboxed frame, where every request goes to another origin",
    "hidden-frame": "in a hidden frame",
    "worker": "when it is started in a worker",
    "started-twice": "when it is started twice",
    "form-field-names": "in a form whose fields are named like members of an element",
}
_OF_THE_PAGE = {
    "address": "the page's address changes",
    "title": "the page's title changes",
    "focus": "the focus is elsewhere",
    "selection": "the caret or the selection moves",
    "scroll": "the page is scrolled elsewhere",
    "overflow": "the page scrolls sideways",
    "history": "the history has more or fewer entries",
    "name": "window.name changes",
    "attributes": "an attribute of html or body changes",
    "head": "a meta or link tag changes",
    "mode": "the page goes fullscreen, locks the pointer or becomes editable",
    "dialogs": "a dialog opens, or no longer does",
    "leave-prompt": "the browser asks before the page is left, or no longer does",
    "popups": "a pop-up opens, or no longer does",
    "downloads": "a file is downloaded, or no longer is",
    "sound": "the page plays a sound",
    "loads": "the page loads more or less often",
    "clipboard": "the clipboard holds something else",
    "back": "Back loads the page again, where the browser would have restored it from its cache",
    "after-back": "the page shows something else after Back",
    "after-reload": "the page shows something else after a reload",
    "second-visit": "a step can no longer be taken on a second visit",
    "double-click": "a double click has another effect",
    "right-click": "a right click has another effect",
    "wheel": "turning the wheel has another effect",
    "keys": "a key has another effect",
    "shortcuts": "a keyboard shortcut has another effect",
    "tab-order": "Tab leads elsewhere",
}
_FACETS = {
    "server": "the server ends with other data in {}",
    "dom": "the page's content changes in {}",
    "look": "the page looks different in {}",
    "storage": "what the app stored under {} changes",
    "time": "the page responds late in {}",
    "oracle": "the flow ends wrong",
}


def title_of(
    found: Difference, members: Sequence[str], scenario: Scenario | None = None, *, is_general: bool = False
) -> str:
    """`is_general` if the cause is a member's, and not that of one condition or of a habit that many members have."""
    names = [member.replace(".prototype.", ".") for member in members]
    named = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
    when = f" {HISTORIES[found.key]}" if found.key in HISTORIES else ""
    if found.facet == "call" and is_member(found.locator):
        form = when or ("" if found.key in (ORDINARY, REFUSED) else f" ({_words(found.key)})")
        if found.code.endswith(f"({WAS_HEARD});"):
            return f"Another library's wrapper of {named} is skipped{when.replace('another library', 'that one')}"
        if "handled: " in found.control:
            when = when.replace("another library", "it")
            if "handled: true" in found.subject:
                return f"What the app's {found.locator} returns is ignored{when}"
            return f"The app's {found.locator} is lost{when}"
        if (found.key, found.change) == (NO_ARGUMENTS, "accepts"):
            if is_general:
                return f"{named} no longer refuses invalid calls"
            return f"A call with no arguments no longer throws: {named}"
        if (found.key, found.change) == ("detached", "accepts") and not is_general:
            return f"A call without its object no longer throws: {named}"
        effect = _of_call(found)
        if found.change in OF_A_REQUEST and named != "fetch":
            named = f"The request of {named}"
        return f"{named} {effect}{form}" + (", in a frame" if found.locator.startswith(FRAME) else "")
    if found.facet == "call":
        effect = _of_the_page(found) + when
    elif found.locator.startswith(CONDITION):
        what = f"it throws {_quoted(found.subject)}" if found.key in ("uncaught", "threw") else _TASKS.get(found.key)
        if found.key == "violations":
            what = f"it violates {', '.join(re.findall(r'[a-z-]+', found.subject)) or 'nothing'}"
        where = "on any page" if is_general else CONDITIONS.get(found.locator.removeprefix(CONDITION), "")
        effect = f"{where}, {what or 'the page stops working'}"
    elif found.facet == "check":
        about = scenario and by_pattern(scenario.check_titles, f"{found.locator}.{found.key}")
        effect = _BOOT_CHECKS.get(found.locator) or f"{about or _words(found.locator)} {_of_check(found)}"
    elif found.facet == "error":
        is_provoked = scenario and scenario.runs_code and found.locator == "console"
        effect = "in an unusual page or call, " * bool(is_provoked) + _of_error(found)
    elif found.name == "request:outside":
        effect = f"it calls another host, {found.place}"
    elif found.facet == "request":
        effect = f"{found.place.partition(', ')[0] or 'a request'} {_of_request(found)}"
    elif found.facet == "page" and found.locator in _OF_THE_PAGE:
        effect = _OF_THE_PAGE[found.locator]
    elif found.name == "look:added":
        if found.subject.startswith("for "):
            return f"It shows something on the page for a while: {found.place}"
        return f"It adds something to the page: {_quoted(found.subject)}"
    elif found.after and found.facet in ("dom", "look"):
        effect = f"the page shows something else after {found.after}"
    else:
        effect = _FACETS.get(found.facet, "{} differs").format(found.locator)
        if found.facet in ("server", "dom", "look", "storage") and found.subject and _is_short(found):
            effect += f": {found.subject} instead of {found.control}"
    if names and found.facet != "check":
        return f"Through its {'' if ' ' in names[0] else 'patch of '}{named}, {effect}"
    return effect if re.match(r"\w+[A-Z.]\w", effect) else effect[0].upper() + effect[1:]


def _words(name: str) -> str:
    return re.sub(r"-|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _quoted(text: str) -> str:
    return textwrap.shorten(
        text.strip('["]').partition('", "')[0], 2 * MOST_QUOTED, placeholder="...", break_on_hyphens=False
    )


def _of_error(found: Difference) -> str:
    reported = _REPORTED.get(found.locator.partition("-")[0])
    if found.locator == "build" and found.key:
        return f"the app {found.key} no longer builds"
    if not reported:
        return _ERRORS.get(found.locator, "the page's errors change")
    is_new = found.control == NO_ERROR
    start = _quoted(found.subject if is_new else found.control)
    return f"a new error is {reported}: {start}" if is_new else f"an error is no longer {reported}: {start}"


def _of_request(found: Difference) -> str:
    usual, now = (re.match(r"(\d+) x ", each) for each in (found.control, found.subject))
    if found.change != "repeats" or not (usual and now):
        return _CHANGES[found.change]
    if usual[1] == "0":
        return "is sent only with the subject"
    was, times = ({"1": "once", "2": "twice"}.get(each[1], f"{each[1]} times") for each in (usual, now))
    return f"is sent {times} instead of {was}"


def _of_call(found: Difference) -> str:
    """Its values are sentences."""
    if found.subject.startswith(("throws ", "rejects with ")) and found.change == "throws":
        return f"now {found.subject}"
    if found.change == "result" and found.control.removeprefix("later, ").startswith("no log"):
        return "runs a callback that would not have run"
    if found.change == "result" and found.subject.removeprefix("later, ").startswith("no log"):
        return "no longer runs a callback"
    is_outcome = all(
        each.startswith(("gives ", "resolves ", "throws ", "rejects ")) for each in (found.control, found.subject)
    )
    if is_outcome and found.change in ("result", "error"):
        return f"{found.subject} where it usually {found.control}" if _is_short(found) else "gives another result"
    return _CHANGES[found.change]


def _of_the_page(found: Difference) -> str:
    about = found.locator.partition("-")[2]
    if found.locator.startswith(GESTURE):
        where = "" if found.key == "page" else f" (on a {_words(found.key)})"
        return f"{_GESTURES.get(about, f'a {about}')} has another effect{where}"
    if found.locator.startswith(NAME):
        return f"it clashes with an app that has {_NAMES.get(found.key.partition('-')[0], 'the name')} {about} too"
    if found.key == WRITTEN:
        return f"it writes onto the app's elements: {_quoted(found.subject.removeprefix('gives '))}"
    if found.locator.startswith(ELEMENT):
        added = [each for each in _ATTRIBUTE.findall(found.subject) if f" {each}=" not in found.control]
        changed = f"gets the attribute {added[0]}" if added else "is changed"
        effect = {"throws": "makes it throw", "repeats": "is loaded twice"}.get(found.change, changed)
        return f"an element of the app's ({_words(about.removeprefix('tag-'))}) {effect}"
    return f"it throws an error ({_quoted(found.subject)})"


def _of_check(found: Difference) -> str:
    """Its values are JSON."""
    if found.change == "throws" and found.key in ("threw", "uncaught"):
        return f"now throws {_quoted(found.subject)}"
    values = f"{found.subject} instead of {found.control}"
    if found.change in ("result", "error", "method") and _is_short(found):
        return f"{_CHANGES[found.change]}: " + (
            values if found.key in ("", found.change) else f"{_words(found.key)} is {values}"
        )
    return _CHANGES[found.change]


def _is_short(found: Difference) -> bool:
    return max(len(found.control), len(found.subject)) <= MOST_QUOTED
