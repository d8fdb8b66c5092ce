"""All that a person could do on a screen, each with a first guess of its worth."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from compatctl.crawl.filling import MOST_REFILLS, file_for, text_for
from compatctl.crawl.safety import Rules, signs_in, why_left_out
from compatctl.crawl.screen import Offer, Screen, shape_of
from compatctl.definitions.step import Step
from compatctl.risks import says_sign_up

LETTER_MS, DRAG_MS = 2, 20
MOST_FILLED = 12
_MAKES = re.compile(
    r"\b(new|add|create|write|edit|save|send|post|publish|run|open|import|upload|example|apply)\b", re.I
)
_CLOSES = re.compile(r"^(close|cancel|dismiss|back|no|[x×✕])\b|^[×✕]$", re.I)  # noqa: RUF001
_SHORTCUTS = ("Control+z", "Control+a", "ArrowDown", "ArrowRight", "Tab", "Enter", "?", "/", "Control+k", "Control+f")
Point = tuple[float, float]


@dataclass(frozen=True)
class Aim:
    offer: Offer
    at: Point | None = None


Move = dict[str, Any]
"""A step's keys, with an `Aim` in place of each locator."""


@dataclass(frozen=True)
class Action:
    key: str
    twin: str
    """The same for actions that likely do the same, such as those of a list's rows."""
    title: str
    worth: float
    moves: Sequence[Move]
    controls: Sequence[str] = ()
    """The keys of the offers that it uses."""
    files: dict[str, str] = field(default_factory=dict)
    signs_in: bool = False
    signs_up: bool = False


@dataclass(frozen=True)
class Moment:
    screen: Screen
    rules: Rules
    seed: int
    last: Action | None = None
    has_account: bool = False


def actions_at(moment: Moment) -> dict[str, Action]:
    screen = moment.screen
    allowed = [each for each in screen.offers if not why_left_out(each, screen, moment.rules)]
    every = [action for offer in allowed for action in _on(offer, allowed, moment)] + [*_on_the_page(moment)]
    return {each.key: each for each in reversed(every)}


def _action(offer: Offer, how: str, worth: float, *moves: Move) -> Action:
    title = offer.name or offer.label
    return Action(f"{how}: {offer.key}", f"{how}: {offer.place}", f"{how} {title}", worth, moves, [offer.key])


def _on(offer: Offer, allowed: Sequence[Offer], moment: Moment) -> Iterator[Action]:
    aim, own = Aim(offer), moment.rules.own_part(offer.address)
    form = [each for each in allowed if each.form == offer.form] if offer.form is not None else [offer]
    eagerness = 0.3 if _CLOSES.search(offer.name) else 1.4 if _MAKES.search(offer.name) else 1
    match offer.kind:
        case "link" if offer.opens_a_tab and own:
            yield _action(offer, "open", 1, {"goto": own})
        case "link":
            yield _action(offer, "open", (1 if offer.downloads else 4) * eagerness, {"click": aim})
        case "button" if _sends(offer, form):
            yield from _sending(offer, form, moment)
        case "button" | "checkbox":
            yield _action(offer, "press", (4 if offer.kind == "button" else 3) * eagerness, {"click": aim})
        case "field":
            yield from _typing(offer, form, moment)
        case "list":
            for nth, choice in enumerate([each for each in offer.choices if not moment.rules.risk_of(each)][:3]):
                choosing = _action(offer, "choose in", 3 / (1 + 2 * nth), {"select": choice, "into": aim})
                yield replace(choosing, key=f"{choosing.key} {nth}")
        case "file":
            name, content = file_for(offer)
            yield replace(_action(offer, "upload to", 5, {"upload": name, "into": aim}), files={name: content})
        case "slider":
            yield _action(offer, "slide", 3, {"click": Aim(offer, (0.8, 0.5))}, {"press": "ArrowRight"})
        case "surface":
            yield from _drawing(offer, moment.last)
        case "handle":
            yield _action(offer, "press", 2, {"click": aim})
    if offer.kind == "handle" or ("drag" in offer.gestures and offer.kind in ("button", "region")):
        for nth, to in enumerate(_drop_places(offer, allowed)):
            worth = (5 if offer.kind == "handle" else 1.2) / (1 + nth)
            dragging = _action(offer, "drag", worth, {"drag": aim, "to": to, "every_ms": DRAG_MS})
            yield replace(dragging, key=f"{dragging.key} {nth}")
    for gesture, worth in {"double_click": 3, "right_click": 3, "hover": 1 if offer.kind != "region" else 2}.items():
        if gesture in offer.gestures:
            yield _action(offer, gesture.replace("_", "-"), worth, {gesture: aim})
    if "wheel" in offer.gestures:
        yield _action(offer, "scroll", 1.5, {"wheel": 600, "over": aim})
    if "keys" in offer.gestures and offer.kind in ("button", "region", "surface", "handle"):
        yield _action(offer, "use keys in", 1, {"click": aim}, {"press": "ArrowDown"}, {"press": "ArrowRight"})


def _sends(button: Offer, form: Sequence[Offer]) -> bool:
    """Outside a <form>, a dialog's buttons tell by their words."""
    has_own_sender = any(each.submits for each in form)
    is_one = button.submits if has_own_sender else bool(_MAKES.search(button.name) or button.name.lower() == "ok")
    return is_one and not _CLOSES.search(button.name) and any(each.kind in ("field", "file") for each in form)


def _sending(button: Offer, form: Sequence[Offer], moment: Moment) -> Iterator[Action]:
    is_signing = signs_in(button, moment.screen)
    is_signing_up = is_signing and says_sign_up(f"{button.name} {button.form_action}")
    # The same form is worth another try with other values, and once there is an account to sign in to.
    names = [each.key for each in form if each.kind == "field"][:2] + ["again"] * (is_signing and moment.has_account)
    refused = [each for each in form if each.kind == "field" and each.is_refused]
    for refusals in range(1, MOST_REFILLS + 1) if refused else [0]:
        needed = [each for each in form if each in refused or _needs_filling(each)]
        filled = sorted(sorted(needed, key=lambda each: not each.is_required)[:MOST_FILLED], key=form.index)
        fills = [_fill(each, moment, refusals if each in refused else 0) for each in filled]
        sending = _action(button, "send", 7 / (1 + refusals), *fills, {"click": Aim(button)})
        yield replace(
            sending,
            key=f"{sending.key} {names} {refusals}",
            twin=f"{sending.twin} {bool(refusals)}",
            controls=[each.key for each in (*filled, button)],
            files=dict(file_for(each) for each in filled if each.kind == "file"),
            signs_in=is_signing,
            signs_up=is_signing_up,
        )
    if not is_signing:
        yield _action(button, "press", 1, {"click": Aim(button)})


def _needs_filling(offer: Offer) -> bool:
    if offer.kind == "list":
        return offer.is_empty and offer.is_required and bool(offer.choices)
    return offer.is_empty and (offer.kind in ("field", "file") or (offer.kind == "checkbox" and offer.is_required))


def _fill(offer: Offer, moment: Moment, refusals: int = 0) -> Move:
    match offer.kind:
        case "list":
            return {"select": offer.choices[0], "into": Aim(offer)}
        case "file":
            return {"upload": file_for(offer)[0], "into": Aim(offer)}
        case "checkbox":
            return {"click": Aim(offer)}
    has_parts = offer.type in ("date", "time", "month", "week", "datetime-local")
    clears = not (offer.is_empty or has_parts or offer.type in ("rich", "textarea"))
    into = Aim(offer, (0.06, 0.5) if has_parts else None)
    return {"type": text_for(offer, moment.seed, refusals), "into": into, "clear": clears, "every_ms": LETTER_MS}


def _typing(offer: Offer, form: Sequence[Offer], moment: Moment) -> Iterator[Action]:
    is_sent_with_others = any(_sends(each, form) for each in form if each.kind == "button")
    is_the_own_name = moment.rules.is_signed_in and re.search(r"user.?name|e.?mail|login", offer.words, re.I)
    if (offer.type == "password" and is_sent_with_others) or (is_the_own_name and not offer.is_empty):
        return
    others = [each for each in form if each is not offer and each.kind == "field" and each.is_empty]
    moves = [_fill(each, moment) for each in ([] if is_sent_with_others else others[:MOST_FILLED])]
    moves.append(_fill(offer, moment))
    if not is_sent_with_others:
        moves.append({"press": "Enter"})
    worth = 1.5 if is_sent_with_others else 6 if offer.is_empty or offer.type in ("rich", "textarea") else 3
    yield replace(_action(offer, "type into", worth, *moves), signs_in=offer.type == "password")
    if offer.type in ("rich", "textarea"):
        chords = ({"press": each} for each in ("Shift+Home", "Control+b", "Control+z", "Shift+Enter", "Control+Enter"))
        yield _action(offer, "edit", 2, _fill(offer, moment), *chords)


def _drawing(surface: Offer, last: Action | None) -> Iterator[Action]:
    stroke: Move = {"drag": Aim(surface, (0.4, 0.35)), "to": Aim(surface, (0.6, 0.6)), "every_ms": DRAG_MS}
    middle = Aim(surface, (0.5, 0.48))
    yield _action(surface, "drag on", 5, stroke)
    yield _action(surface, "click on", 3, {"click": middle})
    yield _action(surface, "double-click on", 2, {"double_click": middle})
    yield _action(surface, "scroll on", 2, {"wheel": 300, "over": middle})
    if last and last.key.startswith("press"):  # It may have chosen a tool.
        drawing = _action(surface, "draw on", 4.5, stroke)
        yield replace(drawing, key=f"draw after {last.key}", twin=f"draw after {last.twin}")


def _drop_places(dragged: Offer, allowed: Sequence[Offer]) -> list[Aim]:
    others = [*allowed[allowed.index(dragged) + 1 :], *allowed[: allowed.index(dragged)][::-1]]
    zones = [Aim(each) for each in others if "drop" in each.gestures]
    twins = [Aim(each, (0.5, 0.8)) for each in others if each.place == dragged.place]
    surfaces = sorted((each for each in others if each.kind in ("surface", "region")), key=lambda each: -each.area)
    return [*zones[:1], *(Aim(each, (0.55, 0.45)) for each in surfaces[:1]), *twins[:1]][:2] or [Aim(dragged, (1, 1))]


def _on_the_page(moment: Moment) -> Iterator[Action]:
    screen, last = moment.screen, moment.last
    page = shape_of(screen.address)
    keys = [*screen.shortcuts, *_SHORTCUTS, *["Delete"] * ("deletes" not in moment.rules.forbidden)]
    for chord in keys if screen.takes_keys else ():
        with suppress(ValueError):  # A page may name a key that a step cannot press.
            Step(press=chord)
            yield Action(f"key {chord}", "key", f"press {chord}", 1.5, [{"press": chord}])
    yield Action(f"escape after {last and last.twin}", "escape", "press Escape", 0.6, [{"press": "Escape"}])
    if screen.scrolls:
        yield Action(f"scroll {page}", "scroll", "scroll down", 1.5, [{"wheel": 3000}])
    if last and last.key.startswith("open"):
        yield Action(f"back from {page}", "back", "go back", 1.5, [{"back": True}])
    if last and last.key.startswith(("send", "type", "draw", "drag")):
        yield Action(f"reload after {last.twin}", "reload", "reload", 2, [{"reload": True}])


def opening(address: str) -> Action:
    """A way to a page that has been seen."""
    return Action(f"goto {address}", "goto", f"open {address}", 0, [{"goto": address}])
