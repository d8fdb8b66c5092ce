"""Masks the secrets in a trial's record."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

from compatctl.definitions.scenario import Scenario
from compatctl.masking.masker import MASK, Masker, unmasked
from compatctl.masking.names import names_a_secret
from compatctl.masking.scenario import declared_secrets, salt_of
from compatctl.masking.varying import mask_moments
from compatctl.records.base import Stored
from compatctl.records.trial import SESSION_COOKIE, ApiCall, Element, Event, Screens, TrialRecord

TYPING = "type "
_IDENTIFYING = ("id", "data-testid", "type", "name", "class", "for", "autocomplete")
_FIELD_VALUE = re.compile(r'(?<=value ")(.+)(?=")')

Model = TypeVar("Model", bound=Stored)


def masked_record(
    record: TrialRecord, scenario: Scenario, passwords: Iterable[str] = (), *, keeps_originals: bool = False
) -> TrialRecord:
    """`passwords` are those that were typed. Each secret that a first pass finds is then masked everywhere."""
    masker = Masker(salt_of(scenario), {*passwords, *declared_secrets(scenario)})
    masked = _masked(record, masker)
    if masker.found - masker.secrets:
        masker = Masker(masker.salt, masker.secrets | masker.found)
        masked = _masked(record, masker)
    return _but(masked, originals=masker.originals) if keeps_originals else masked


def unmasked_record(record: TrialRecord) -> TrialRecord:
    return TrialRecord.model_validate(unmasked(record.model_dump(mode="json"), record.originals))


def _but(model: Model, **changes: object) -> Model:
    return model.model_copy(update=changes)


def _masked(record: TrialRecord, masker: Masker) -> TrialRecord:
    text, probe = masker.text, record.probe
    account: Any = probe and masker.json({**(probe.model_extra or {}), "reason": probe.reason})
    return _but(
        record,
        detail=text(record.detail),
        dom=record.dom and _element(record.dom, masker),
        screen={name: tuple(masker.named(name, each) for each in texts) for name, texts in record.screen.items()},
        server=masker.json(record.server),
        requests=tuple(_call(call, masker) for call in record.requests),
        other_calls=record.other_calls and tuple(_call(call, masker) for call in record.other_calls),
        rendered=record.rendered and tuple(_but(e, text=text(e.text)) if e.text else e for e in record.rendered),
        screens=record.screens and _screens(record.screens, masker),
        page=record.page and {name: text(value) for name, value in record.page.items()},
        storage=record.storage and {kind: dict(_stored(kind, held, masker)) for kind, held in record.storage.items()},
        errors=tuple(_but(error, message=text(error.message)) for error in record.errors),
        checks=tuple(_but(check, value=masker.json(check.value)) for check in record.checks),
        schedule=tuple(_schedule(record.schedule, masker)),
        refused=tuple(map(text, record.refused)),
        refused_calls=tuple(map(text, record.refused_calls)),
        unanswered=tuple(map(text, record.unanswered)),
        glances=tuple(_but(g, after=text(g.after), address=text(g.address), text=text(g.text)) for g in record.glances),
        probe=probe and _but(probe, **account),
        measured={name: masker.json(reading) for name, reading in record.measured.items()},
    )


def _element(element: Element, masker: Masker) -> Element:
    own = element.attributes
    holds = "password" if own.get("type", "").lower() == "password" else own.get("name", "")
    holds = "" if own.get("type") in ("checkbox", "radio", "submit") or element.tag == "button" else holds
    attributes = {
        name: value if name in _IDENTIFYING else masker.named(holds if name in ("value", "content") else name, value)
        for name, value in own.items()
    }
    children = tuple(
        masker.text(each) if isinstance(each, str) else _element(each, masker) for each in element.children
    )
    value = element.value and masker.named(holds, element.value)
    return _but(element, attributes=attributes, value=value, children=children)


def _call(call: ApiCall, masker: Masker) -> ApiCall:
    def cookie(pair: str) -> str:
        name, equals, value = pair.partition("=")
        masker.note(name, value)
        return f"{name}={masker.whole(value)}" if equals else masker.whole(pair)

    headers = {
        name: "; ".join(map(cookie, value.split("; "))) if name == "cookie" else masker.named(name, value)
        for name, value in call.headers.items()
    }
    query = tuple((name, masker.named(name, value)) for name, value in call.query)
    path, resource = masker.text(call.path), call.resource and masker.text(call.resource)
    return _but(call, path=path, resource=resource, query=query, body=masker.json(call.body), headers=headers)


def _stored(kind: str, held: dict[str, str], masker: Masker) -> Iterator[tuple[str, str]]:
    """The judge overlooks the times in a stored value, so a mask must not depend on them."""
    for key, text in held.items():
        value = text.removesuffix(SESSION_COOKIE)
        if kind == "cookie" or (kind in ("local", "session") and names_a_secret(key)):
            masker.note(key.partition("/")[0], value)
            masker.text(value)  # It may hold a token that also stands alone elsewhere.
            counts_as = value if MASK.fullmatch(value) else mask_moments(value)
            yield key, masker.whole(value, counts_as) + text.removeprefix(value)
        else:
            yield key, masker.text(text)


def _screens(screens: Screens, masker: Masker) -> Screens:
    def dotted(match: re.Match[str]) -> str:
        """A mask for each beginning of a password would give it away letter by letter."""
        is_begun = match[0] not in masker.secrets and any(each.startswith(match[0]) for each in masker.secrets)
        return "*" * len(match[0]) if is_begun else match[0]

    slots = (
        _but(slot, values=tuple((at, v and masker.text(_FIELD_VALUE.sub(dotted, v))) for at, v in slot.values))
        for slot in screens.slots
    )
    return _but(screens, slots=tuple(slots))


def _schedule(events: Sequence[Event], masker: Masker) -> Iterator[Event]:
    """Each key of a secret is told as that secret's mask."""
    told: dict[int, str] = {}
    steps = [(index, event.what) for index, event in enumerate(events) if event.kind == "step"]
    for is_typing, run in groupby(steps, lambda step: step[1][:-1] == TYPING) if masker.secrets else ():
        keys = list(run) if is_typing else []
        typed = "".join(what[-1] for _, what in keys)
        for secret in sorted(masker.secrets, key=lambda each: (len(each), each)):
            for match in re.finditer(re.escape(secret), typed):
                told |= {index: TYPING + masker.whole(secret) for index, _ in keys[match.start() : match.end()]}
    return (_but(event, what=told.get(index) or masker.text(event.what)) for index, event in enumerate(events))
