"""What a subject has patched, and the generated programs that exercise it."""

from collections.abc import Iterable
from typing import Literal

from compatctl.records.base import Stored
from compatctl.values import hash_value

FRAME = "frame:"
"""Before the name of a member of a frame's own globals."""
GESTURE, ELEMENT, NAME, LIBRARY = "user-", "element-", "name-", "library-"
"""In place of a member, before what a program is about: real input, a kind of element, a plain name or the start."""
ORDINARY = "ordinary"
START, STOP, SETTLE = "await library.start()", "await library.stop()", "await library.settle()"


def is_member(name: str) -> bool:
    return not name.startswith((GESTURE, ELEMENT, NAME, LIBRARY))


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
    handlers: tuple[str, ...] = ()
    """Those that it has set, such as `window.onerror`."""
    names: tuple[str, ...] = ()
    """Each as `kind:name`: those of its ids, classes, element names, storage keys and cookies that are plain words."""
    words: tuple[str, ...] = ()
    """The event types, tags and attributes that its code names."""
    exports: tuple[str, ...] = ()
    """Of `start` and `stop`, those that its entry has."""

    @staticmethod
    def of_all(footprints: Iterable["Footprint"]) -> "Footprint":
        footprints = list(footprints)
        members = sorted({patch for each in footprints for patch in each.members}, key=lambda it: (it.name, str(it)))
        lists = {
            field: sorted({name for each in footprints for name in getattr(each, field)})
            for field in Footprint.model_fields.keys() - {"members"}
        }
        return Footprint.model_validate(lists | {"members": list({each.name: each for each in members}.values())})

    @property
    def activity(self) -> tuple[object, ...]:
        return self.members, self.listeners, self.observers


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

    @property
    def history(self) -> tuple[str, ...]:
        """With any, it begins in a page without the subject, which it shares with those of the same history."""
        return tuple(line for line in self.lines if line in (START, STOP, SETTLE))


class CallResult(Stored):
    threw: bool | None = None
    """Whether the member's call threw or was rejected. None if the program did not come to it."""
    seen: dict[str, str] = {}
    """In order. Each key is the number of a line, or `end`, then a space and what was looked at."""
