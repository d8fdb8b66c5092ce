"""What a subject has patched, and the generated programs that exercise it."""

from typing import Literal

from compatctl.records.base import Stored
from compatctl.values import hash_value

FRAME = "frame:"
"""Before the name of a member of a frame's own globals."""
ORDINARY = "ordinary"


class Patch(Stored):
    name: str
    """Its path from the window, such as `XMLHttpRequest.prototype.open`."""
    change: Literal["replaced", "hidden", "removed", "added", "set"]
    """An own property hides an inherited one. What is `set` is a plain value, such as `Error.stackTraceLimit`."""
    shape: Literal["function", "getter", "accessor", "value"] = "function"
    """As the browser has it."""
    is_late: bool = False

    @property
    def can_be_called(self) -> bool:
        """In a page without the subject."""
        return self.change not in ("added", "set")


class Footprint(Stored):
    members: tuple[Patch, ...] = ()
    listeners: tuple[str, ...] = ()
    """Each as `target:type`."""
    observers: tuple[str, ...] = ()


class Program(Stored):
    member: str
    form: str = ORDINARY
    """The one thing in its call that is unusual or invalid."""
    kind: Literal["ordinary", "unusual", "invalid"] = "ordinary"
    lines: tuple[str, ...]
    """Each an expression, or `const NAME = ` and one. `log` reports its arguments."""
    call: int
    """The line that calls the member."""
    extras: tuple[tuple[int, int], ...] = ()
    """Ranges of lines that it can do without."""

    @property
    def key(self) -> str:
        return hash_value(self.lines)[:12]


class CallResult(Stored):
    threw: bool | None = None
    """Whether the member's call threw or was rejected. None if the program did not come to it."""
    seen: dict[str, str] = {}
    """In order. Each key is the number of a line, or `end`, then a space and what was looked at."""
