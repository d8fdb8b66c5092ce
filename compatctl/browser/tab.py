"""What a trial needs of a browser tab."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from compatctl.browser.scripts import arguments
from compatctl.records.trial import PageError
from compatctl.values import storable

VIEWPORT = (800, 600)
WINDOWS = {"wide": (1280, 800), "phone": (390, 844), None: VIEWPORT}
MOST_ERRORS = 1000
CALL_KINDS = ("fetch", "xhr", "eventsource", "websocket", "ping")
MOST_MESSAGE_CHARACTERS = 1000

Cookie = dict[str, Any]
Button = Literal["left", "right"]
PROMPT_ANSWER = "amber"


class PageCrashed(Exception):
    """The page's own process died."""


class BrowserGone(Exception):
    """The browser died or was closed, which says nothing about the page."""


class PageReplaced(Exception):
    """The page navigated while it was being read."""


class ScriptFailed(Exception):
    """An expression threw in the page."""


class Unsupported(Exception):
    """This browser cannot do what the trial asks for."""


class NeedsRealClock(Exception):
    """The page does something that virtual time cannot keep in step."""


@dataclass
class PageLog:
    errors: dict[PageError, None] = field(default_factory=dict)
    workers: int = 0
    lines: int = 0
    """All that it logged."""
    events: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By kind: dialogs, pop-ups, downloads, page loads and the prompt on leaving."""
    called: set[str] = field(default_factory=set)
    """The addresses of scripts, and of their calls, that failed."""
    refused_by_cors: set[str] = field(default_factory=set)
    worker_calls: list[tuple[str, str, str]] = field(default_factory=list)
    """The method, address and body of each call that the page's service worker answered."""
    limits: set[str] = field(default_factory=set)
    stacks: dict[str, str] = field(default_factory=dict)
    """By an error's message."""
    has_lost_the_network: bool = False
    """Chromium drops its open requests, even on loopback, whenever a container or a VPN brings a new address."""
    _kinds: set[tuple[str, str]] = field(default_factory=set)

    def note_failure(self, reason: str) -> None:
        self.has_lost_the_network |= reason == "net::ERR_NETWORK_CHANGED"

    def add(self, error: PageError, stack: str = "") -> None:
        error = error.model_copy(update={"message": storable(error.message[:MOST_MESSAGE_CHARACTERS])})
        if error not in self.errors and len(self.errors) >= MOST_ERRORS:
            self.limits.add(f"{MOST_ERRORS} different errors")
            # Others of a kind that is already there cannot crowd out the first of a new kind.
            if len(self.errors) >= 2 * MOST_ERRORS or (error.kind, error.name) in self._kinds:
                return
        self._kinds.add((error.kind, error.name))
        self.errors[error] = None
        self.stacks.setdefault(error.message.partition("\n")[0], stack)

    def note(self, kind: str, what: str) -> None:
        if len(self.events[kind]) < MOST_ERRORS:
            self.events[kind].append(storable(what[:MOST_MESSAGE_CHARACTERS]))

    def note_dialog(self, kind: str, message: str) -> None:
        self.note("leave-prompt" if kind == "beforeunload" else "dialogs", f"{kind} {message}".strip())


class FirstScripts(NamedTuple):
    page: str
    observer: str
    once: str
    """For the first document alone."""


class Tab(Protocol):
    browser: str
    """Its name and version."""
    log: PageLog
    dismisses_confirms: bool

    async def prepare(self, blank_url: str, scripts: FirstScripts, cookies: list[Cookie]) -> None:
        """Forgets all that the previous page stored, and sets up the next."""

    async def date_ms(self, blank_url: str) -> float:
        """Before `prepare`. Virtual time has moved a used tab's date on."""

    async def leave(self, blank_url: str) -> None:
        """For a page of the same origin, on which none of the scripts runs."""

    async def open(self, url: str) -> None:
        """Returns once the navigation has committed."""

    async def evaluate(self, expression: str) -> Any: ...

    async def observe(self, expression: str) -> Any:
        """Evaluates where the observer is."""

    async def finish(self, expression: str) -> Any:
        """Evaluates a promise that needs time to pass, however little."""

    async def reveal_closed_roots(self) -> None: ...
    async def cookies(self) -> list[Cookie]: ...
    async def reload(self) -> None: ...

    async def go_back(self) -> None: ...

    async def resize(self, width: int, height: int) -> None: ...

    async def turn_wheel(self, x: float, y: float, pixels: int) -> None: ...

    async def click(self, x: float, y: float, count: int = 1, button: Button = "left") -> None:
        """`count` is 2 for the second click of a double click."""

    async def hover(self, x: float, y: float) -> None: ...

    async def hold_mouse(self, x: float, y: float, is_held: bool) -> None:
        """Until it is let go, `hover` drags."""

    async def press(self, key: str) -> None: ...
    async def set_offline(self, offline: bool) -> None: ...
    async def screenshot(self) -> bytes: ...

    async def command(self, method: str, **params: Any) -> dict[str, Any]:
        """Sends a DevTools command; raises Unsupported outside Chromium."""

    async def hide(self) -> None: ...

    async def close(self) -> None:
        """Also makes every call in progress fail. May be called twice."""


async def ask(tab: Tab, function: str, *values: object) -> Any:
    """Calls the observer."""
    return json.loads(await tab.observe(f"__compatObserver.json(__compatObserver.{function}({arguments(*values)}))"))


async def ask_of_subject(tab: Tab, function: str) -> Any:
    """Calls the part of the harness that shares the subject's realm. The answer crosses as JSON text."""
    return json.loads(await tab.evaluate(f"__compat.json(__compat.{function}())"))
