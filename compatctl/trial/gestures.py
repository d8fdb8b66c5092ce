"""Input that no scenario gives, to see that the page still takes it. Only DevTools can send all of it."""

import asyncio

from compatctl.browser.clock import TrialClock
from compatctl.browser.tab import Tab, ask

TABS = 8
_CONTROL = 2
_KEYS = {"Escape": 27, "PageDown": 34, "ArrowDown": 40, "End": 35, "Home": 36, " ": 32, "/": 191, "F5": 116}
_SHORTCUTS = {"a": "selectAll", "c": "copy", "v": "paste", "f": None, "p": None, "s": None, "=": None}

Input = list[tuple[str, dict[str, object]]]


async def try_gestures(tab: Tab, clock: TrialClock) -> dict[str, str]:
    """What came of each, by its kind."""
    x, y = await ask(tab, "restOnText")

    def mouse(kind: str, **more: object) -> Input:
        return [("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **more})]

    def click(button: str, count: int) -> Input:
        return mouse("mousePressed", button=button, clickCount=count) + mouse(
            "mouseReleased", button=button, clickCount=count
        )

    def key(name: str, code: int, **more: object) -> Input:
        described = {"key": name, "windowsVirtualKeyCode": code, **more}
        return [("Input.dispatchKeyEvent", {"type": kind, **described}) for kind in ("rawKeyDown", "keyUp")]

    gestures = {
        "double-click": {"first": click("left", 1), "second": click("left", 2)},
        "right-click": {"click": click("right", 1)},
        "wheel": {"down": mouse("mouseWheel", deltaX=0, deltaY=100)},
        "keys": {name.replace(" ", "Space"): key(name, code) for name, code in _KEYS.items()},
        "shortcuts": {
            f"Ctrl-{name}": key(name, ord(name.upper()), modifiers=_CONTROL, commands=[*filter(None, [command])])
            for name, command in _SHORTCUTS.items()
        },
        "tab-order": {f"Tab {nth + 1}": key("Tab", 9) for nth in range(TABS)},
    }
    await ask(tab, "gestures")
    outcomes = {}
    for kind, inputs in gestures.items():
        results = []
        for name, commands in inputs.items():
            # The browser answers for a wheel before the page has had it, but hands it over before the next key.
            for batch in (commands, *[key("Shift", 16)] * (kind == "wheel")):
                await asyncio.gather(*(tab.command(method, **params) for method, params in batch))
            results.append(f"{name}: {await ask(tab, 'gestures')}")
        await clock.acted()
        outcomes[kind] = "\n".join(results)
    return outcomes
