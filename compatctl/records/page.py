"""What a page held after a step."""

from compatctl.records.base import Stored

STEP_STYLE = (
    *("display", "position", "visibility", "opacity", "color", "background-color", "background-image", "font-size"),
    *("font-family", "font-weight", "transform", "filter", "pointer-events", "cursor", "overflow-y", "z-index"),
    *("border-top-color", "outline-style", "text-decoration-line", "user-select"),
)
"""The properties that are read after each step. The last reading of a page that is not large has them all."""
Storage = dict[str, dict[str, str]]
"""By kind, then key."""


class Element(Stored):
    """One element with all that it holds. A trial stores each once, however many steps show it."""

    tag: str
    attributes: dict[str, str] = {}
    value: str | None = None
    checked: bool | None = None
    visible: bool = True
    is_root: bool = False
    readings: tuple[str, ...] = ()
    """The scenario's readings that select this element."""
    children: tuple[int | str, ...] = ()
    """Texts, and the numbers of other elements of the trial."""
    box: tuple[int, int, int, int] | None = None
    """Left and top from its parent's, width and height. None if it is not rendered."""
    style: dict[str, str] = {}
    """What differs from its parent's computed style."""
    drawing: str = ""
    paints: bool = False
    """Whether it puts anything before the user itself. It is not read inside a root other than the body."""
    reachable: bool | None = None
    """For a control."""


class Observation(Stored):
    """One step. The first stands for the load, and the last for the time until the page was quiet."""

    after: str
    cpu_ms: int | None = None
    """What the page's main thread used."""
    cpu_allowance_ms: int = 0
    """What a library may add for the step's inputs, loads and length."""
    document: int | None = None
    """The number of the <html> element. None if the page was not read, since it was not at rest."""
    is_fully_styled: bool = False
    quiet_ms: int = 0
    """Since the page last changed."""
    text: str = ""
    """A hash of what it showed, without digits. Only a raw record has it."""
    page: dict[str, str] = {}
    storage: Storage | None = None
    """Web storage, if it has changed."""
    errors: int = 0
    calls: int = 0
    """How many of each there had been by then."""
    picture: str = ""
    """A small JPEG in base64, if it has changed."""
