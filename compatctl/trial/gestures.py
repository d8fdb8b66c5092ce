"""Input that no scenario gives, to see that the page still takes it. Only DevTools can send all of it."""

import asyncio

from compatctl.browser.clock import TrialClock
from compatctl.browser.tab import Tab, ask

TABS = 8
_CONTROL = 2
_KEYS = {"Escape": 27, "PageDown": 34, "ArrowDown": 40, "End": 35, "Home": 36, " ": 32, "/": 191, "F5": 116}
_SHORTCUTS = {"a": "selectAll", "c": "copy", "v": "paste", "z": None, "f": None, "p": None, "s": None, "=": None}


async def try_gestures(tab: Tab, clock: TrialClock) -> dict[str, str]:
    """What came of each, by its name."""
    x, y = await ask(tab, "restOnText")

    def mouse(kind: str, **more: object) -> tuple[str, dict[str, object]]:
        return "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **more}

    def click(button: str, count: int) -> list[tuple[str, dict[str, object]]]:
        return [mouse(kind, button=button, clickCount=count) for kind in ("mousePressed", "mouseReleased")]

    def key(name: str, code: int, **more: object) -> list[tuple[str, dict[str, object]]]:
        described = {"key": name, "windowsVirtualKeyCode": code, **more}
        return [("Input.dispatchKeyEvent", {"type": kind, **described}) for kind in ("rawKeyDown", "keyUp")]

    shortcuts = [
        key(name, ord(name.upper()), modifiers=_CONTROL, commands=[*filter(None, [command])])
        for name, command in _SHORTCUTS.items()
    ]
    gestures = {
        "double-click": [click("left", 1), click("left", 2)],
        "right-click": [click("right", 1)],
        "wheel": [[mouse("mouseWheel", deltaX=0, deltaY=100)]],
        "keys": [key(name, code) for name, code in _KEYS.items()],
        "shortcuts": shortcuts,
        "tab-order": [key("Tab", 9)] * TABS,
    }
    await ask(tab, "gestures")
    outcomes = {}
    for name, inputs in gestures.items():
        results = []
        for commands in inputs:
            await asyncio.gather(*(tab.command(method, **params) for method, params in commands))
            results.append(await ask(tab, "gestures"))
        await clock.acted()
        outcomes[name] = " | ".join(results)
    return outcomes
