"""What a trial needs of a browser tab."""

import json
from dataclasses import dataclass, field
from typing import Any, Protocol

from compatctl.browser.scripts import arguments
from compatctl.records.trial import PageError
from compatctl.values import storable

VIEWPORT = (800, 600)
MOST_ERRORS = 100
MOST_MESSAGE_CHARACTERS = 1000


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


@dataclass
class PageLog:
    errors: list[PageError] = field(default_factory=list)
    workers: int = 0

    def add(self, error: PageError) -> None:
        message = storable(error.message[:MOST_MESSAGE_CHARACTERS])
        error = error.model_copy(update={"message": message})
        if len(self.errors) < MOST_ERRORS and error not in self.errors:
            self.errors.append(error)


class Tab(Protocol):
    browser: str
    """Its name and version."""
    log: PageLog

    async def prepare(self, blank_url: str, init_script: str) -> None:
        """Leaves the previous page, forgets all that it stored, and sets the script for the next."""

    async def open(self, url: str) -> None:
        """Returns once the navigation has committed."""

    async def evaluate(self, expression: str) -> Any: ...
    async def click(self, x: float, y: float) -> None: ...
    async def hover(self, x: float, y: float) -> None: ...
    async def press(self, key: str) -> None: ...
    async def set_offline(self, offline: bool) -> None: ...
    async def screenshot(self) -> bytes: ...

    async def command(self, method: str, **params: Any) -> dict[str, Any]:
        """Sends a DevTools command; raises Unsupported outside Chromium."""

    async def hide(self) -> None: ...

    async def close(self) -> None:
        """Also makes every call in progress fail. May be called twice."""


async def ask(tab: Tab, function: str, *values: object) -> Any:
    """Calls the page's observer. The answer crosses as JSON text, which a subject's patches cannot distort."""
    return json.loads(await tab.evaluate(f"__compat.json(__compat.{function}({arguments(*values)}))"))
