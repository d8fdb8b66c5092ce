"""What the backend needs of a clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Wire:
    """A request or socket message as both ends see it, by which the page's view is matched with the server's."""

    method: str
    target: str
    body: str | None
    """None where one end cannot tell."""

    def matches(self, other: "Wire") -> bool:
        same_body = self.body is None or other.body is None or self.body == other.body
        return self.method == other.method and self.target == other.target and same_body


SOCKET_MESSAGE = "MESSAGE"


@dataclass(frozen=True)
class Sent:
    """What the backend has just put on the wire, so that a virtual clock can wait until the page has it."""

    part: Literal["headers", "answer", "event", "frame"]
    request: Wire


class BackendClock(Protocol):
    absorbs_jitter_ms: float
    """How far a racing call may be off its planned time and still be answered as planned."""

    def now(self) -> float: ...

    def arrive(self, request: Wire, admit: Callable[[float], None]) -> None:
        """Calls `admit` with the time at which the request counts as sent."""

    def at(self, due_ms: float, send: Callable[[], Sent | None]) -> None: ...
