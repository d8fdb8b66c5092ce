"""A key or a chord as DevTools events."""

from compatctl.browser.devtools.connection import Params
from compatctl.definitions.step import MODIFIERS, NAMED_KEYS, split_chord

# On a Mac the system, not the page, turns a chord into its command.
_COMMANDS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}


def key_events(chord: str) -> list[Params]:
    modifiers, key = split_chord(chord)
    is_shortcut = bool(set(modifiers) - {"Shift"})
    key = key.upper() if modifiers == ["Shift"] and len(key) == 1 else key
    text = "" if is_shortcut else "\r" if key == "Enter" else "" if key in NAMED_KEYS else key
    plain = len(key) == 1 and key.isascii() and key.isalnum()
    code = {True: f"Digit{key}", False: f"Key{key.upper()}"}[key.isdigit()] if plain else ""
    described = {
        "key": key,
        "code": key if key in NAMED_KEYS else "Space" if key == " " else code,
        "windowsVirtualKeyCode": NAMED_KEYS.get(key, ord(key[0].upper()[0]) if plain or key == " " else 0),
        "modifiers": _bits(modifiers),
    }
    commands = [_COMMANDS[key]] if modifiers in (["Control"], ["Meta"]) and key in _COMMANDS else []
    held = [{"key": name, "code": f"{name}Left", "windowsVirtualKeyCode": MODIFIERS[name]} for name in modifiers]
    return [
        *({"type": "rawKeyDown", "modifiers": _bits(modifiers[: n + 1]), **each} for n, each in enumerate(held)),
        {"type": "keyDown" if text else "rawKeyDown", "text": text, "commands": commands, **described},
        {"type": "keyUp", **described},
        *({"type": "keyUp", "modifiers": _bits(modifiers[:n]), **held[n]} for n in reversed(range(len(held)))),
    ]


def _bits(held: list[str]) -> int:
    return sum(1 << bit for bit, name in enumerate(MODIFIERS) if name in held)
