"""One action of the user, and the ways to name the element that it acts on."""

import re
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from compatctl.definitions.base import NOT_A_BOOLEAN, Definition, InnerPath, Milliseconds, Name, UrlPath
from compatctl.definitions.selectors import Selector
from compatctl.errors import suggest

INPUTS = ("click", "double_click", "right_click", "wheel", "type", "press", "hover", "drag", "select", "upload")
ACTIONS = (*INPUTS, "goto", "reload", "back", "offline", "wait", "wait_for", "check", "run_checks", "exercise")
NAMED_KEYS = {
    "Enter": 13,
    "Tab": 9,
    "Escape": 27,
    "Backspace": 8,
    "Delete": 46,
    "PageUp": 33,
    "PageDown": 34,
    "Home": 36,
    "End": 35,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
MODIFIERS = {"Alt": 18, "Control": 17, "Meta": 91, "Shift": 16}
"""In the order of their bits in the DevTools protocol."""

Share = Annotated[float, Field(ge=0, le=1), NOT_A_BOOLEAN]


class Locator(Definition):
    """An element as a user would name it. A text matches whole, or as a part of just one, in any letter case."""

    role: str | None = None
    """An ARIA role, such as button, link, textbox, checkbox or heading."""
    name: str | None = None
    """With `role`: its accessible name."""
    label: str | None = None
    """A field's label or placeholder."""
    text: str | None = None
    """What the element says."""
    css: Selector | None = None
    """A selector."""
    nth: Annotated[int, Field(ge=1), NOT_A_BOOLEAN] = 1
    """Which of several visible matches."""
    at: tuple[Share, Share] | None = None
    """Where in its box, from the left and from the top, each from 0 to 1. By default the middle."""

    @model_validator(mode="after")
    def _names_one_way(self) -> Self:
        if sum(each is not None for each in (self.role, self.label, self.text, self.css)) != 1:
            raise ValueError("name the element by exactly one of: role, label, text, css")
        if self.name is not None and self.role is None:
            raise ValueError("`name` goes with `role`")
        return self

    def __str__(self) -> str:
        kind, words = self.role or ("field" if self.label else "text"), self.name or self.label or self.text
        return (self.css or f"the {kind}" + f' "{words}"' * bool(words)) + f" ({self.nth})" * (self.nth > 1)


def _kind(given: object) -> str:
    return "by-words" if isinstance(given, dict | Locator) else "by-css"


Where = Annotated[Annotated[Selector, Tag("by-css")] | Annotated[Locator, Tag("by-words")], Discriminator(_kind)]


def as_data(where: Where | None) -> object:
    return where.model_dump(exclude_defaults=True) if isinstance(where, Locator) else where


def split_chord(chord: str) -> tuple[list[str], str]:
    """The modifiers and the key of one such as Control+Shift+z."""
    *modifiers, key = re.split(r"(?<=[A-Za-z])\+(?=.)", chord)
    return modifiers, key


class Step(Definition):
    """One action. An element is named by CSS or by a locator, and is found inside shadow roots and frames too."""

    click: Where | None = None
    """An element."""
    double_click: Where | None = None
    """An element."""
    right_click: Where | None = None
    """An element."""
    wheel: Annotated[int, Field(ge=-100_000, le=100_000), NOT_A_BOOLEAN] | None = None
    """Pixels to turn the wheel by, downwards."""
    over: Where | None = None
    """With `wheel`: where the mouse is. By default the middle of the window."""
    type: str | None = Field(default=None, max_length=1000)
    """Text to type, letter by letter."""
    clear: bool = False
    """With `type`: the text replaces what the field holds."""
    select: str | None = None
    """The text or the value of an option to choose."""
    upload: InnerPath | None = None
    """A file to choose, relative to this one."""
    into: Where | None = None
    """The field for `type`, `select` or `upload`."""
    press: str | None = None
    """A key, or a chord such as Control+a."""
    hover: Where | None = None
    """An element."""
    drag: Where | None = None
    """With the mouse."""
    to: Where | None = None
    """With `drag`: where it is let go."""
    goto: UrlPath | None = None
    """An address of the app to open, such as /settings."""
    reload: Literal[True] | None = None
    """Loads the page again."""
    back: Literal[True] | None = None
    """Presses the browser's Back button."""
    offline: bool | None = None
    """Cuts the network, or gives it back."""
    wait: Milliseconds | None = None
    """Milliseconds."""
    wait_for: Where | None = None
    """An element that must become visible."""
    check: Name | None = None
    """Records the address, the history's length and the text of `read` under this name."""
    read: Selector | None = None
    """With `check`: a selector."""
    run_checks: InnerPath | None = None
    """A module among `files` whose named checks run in the page."""
    exercise: Literal["footprint"] | None = None
    """Runs generated calls to whatever the subject has patched. It must be the only step."""
    after_ms: Milliseconds = 50
    """The pause since the step before."""
    times: int = Field(default=1, ge=1, le=1000)
    """Repeats of `click`, `type` or `press`."""
    every_ms: Milliseconds = 50
    """The pause between repeats, or between typed letters."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, action) is not None for action in ACTIONS) != 1:
            raise ValueError(f"a step needs exactly one of: {', '.join(ACTIONS)}")
        if self.into is not None and self.action not in ("type", "select", "upload"):
            raise ValueError("`into` goes with `type`, `select` or `upload`")
        if self.into is None and self.action in ("select", "upload"):
            raise ValueError(f"`{self.action}` needs `into`, its field")
        if (self.drag is None) != (self.to is None):
            raise ValueError("`drag` and `to` go together")
        if self.over is not None and self.wheel is None:
            raise ValueError("`over` goes with `wheel`")
        if self.clear and self.type is None:
            raise ValueError("`clear` goes with `type`")
        if self.read is not None and self.check is None:
            raise ValueError("`read` goes with `check`")
        modifiers, key = split_chord(self.press) if self.press is not None else ([], "a")
        if unknown := [each for each in modifiers if each not in MODIFIERS]:
            raise ValueError(f"unknown modifier {unknown[0]!r}. {suggest(unknown[0], MODIFIERS)}")
        if len(key) != 1 and key not in NAMED_KEYS:
            raise ValueError(f"unknown key {key!r}. {suggest(key, NAMED_KEYS)}")
        return self

    @property
    def action(self) -> str:
        return next(action for action in ACTIONS if getattr(self, action) is not None)

    def __str__(self) -> str:
        """Without what is typed, which may be a secret."""
        what = getattr(self, self.action) if self.action not in ("type", "reload", "back", "wheel") else None
        places = [f"{key} {where}" for key in ("into", "to", "over") if (where := getattr(self, key))]
        return " ".join(map(str, filter(None, [self.action.replace("_", " "), what, *places])))
