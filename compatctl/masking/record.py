"""Masks the secrets in a trial's record."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

from compatctl.masking.masker import Masker, looks_like_a_token, unmasked
from compatctl.masking.names import names_a_secret
from compatctl.records.base import Stored
from compatctl.records.page import Element, Observation, Storage
from compatctl.records.trial import PLANTED, SESSION_COOKIE, ApiCall, Event, Screens, TrialRecord

TYPING = "type "
_IDENTIFYING = ("id", "data-testid", "type", "name", "class", "for", "autocomplete")
_BROWSERS_HEADER = re.compile(
    r"accept.*|content-.*|sec-(?!websocket-protocol).*|access-control-.*|if-.*|upgrade.*|user-agent|referer|origin|host"
    r"|range|cache-control|pragma|connection|proxy-connection|x-requested-with|last-event-id|service-worker"
)
_FIELD_VALUE = re.compile(r'(?<=value ")(.+)(?=")')

Model = TypeVar("Model", bound=Stored)


def unmasked_record(record: TrialRecord) -> TrialRecord:
    return TrialRecord.model_validate(unmasked(record.model_dump(mode="json"), record.originals))


def _but(model: Model, **changes: object) -> Model:
    return model.model_copy(update=changes)


def with_masks(record: TrialRecord, masker: Masker) -> TrialRecord:
    text, probe = masker.text, record.probe
    account: Any = probe and masker.json({**(probe.model_extra or {}), "reason": probe.reason})
    return _but(
        record,
        secrets=(),
        detail=text(record.detail),
        elements=tuple(_element(each, masker) for each in record.elements),
        steps=tuple(_observation(each, masker) for each in record.steps),
        screen={name: tuple(masker.named(name, each) for each in texts) for name, texts in record.screen.items()},
        server=masker.json(record.server),
        requests=tuple(_call(call, masker) for call in record.requests),
        other_calls=record.other_calls and tuple(_call(call, masker) for call in record.other_calls),
        screens=record.screens and _screens(record.screens, masker),
        page=record.page and {name: text(value) for name, value in record.page.items()},
        storage=_storage(record.storage, masker),
        errors=tuple(_but(error, message=text(error.message)) for error in record.errors),
        checks=tuple(_but(check, value=masker.json(check.value)) for check in record.checks),
        schedule=tuple(_schedule(record.schedule, masker)),
        refused=tuple(map(text, record.refused)),
        refused_calls=tuple(map(text, record.refused_calls)),
        refused_by_cors=tuple(map(text, record.refused_by_cors)),
        unanswered=tuple(map(text, record.unanswered)),
        probe=probe and _but(probe, **account),
        measured={name: masker.json(reading) for name, reading in record.measured.items()},
    )


def _storage(storage: Storage | None, masker: Masker) -> Storage | None:
    return storage and {kind: dict(_stored(kind, held, masker)) for kind, held in storage.items()}


def _observation(step: Observation, masker: Masker) -> Observation:
    page = {name: masker.text(value) for name, value in step.page.items()}
    return _but(step, after=masker.text(step.after), page=page, storage=_storage(step.storage, masker), text="")


def _element(element: Element, masker: Masker) -> Element:
    own = element.attributes
    holds = "password" if own.get("type", "").lower() == "password" else own.get("name", "")
    holds = holds or (own.get("id", "") if element.value is not None else "")
    holds = "" if own.get("type") in ("checkbox", "radio", "submit") or element.tag == "button" else holds
    attributes = {
        name: masker.known(value)
        if name in _IDENTIFYING
        else masker.named(holds if name in ("value", "content") else name, value)
        for name, value in own.items()
    }
    children = tuple(
        masker.named(holds if element.tag == "textarea" else "", each) if isinstance(each, str) else each
        for each in element.children
    )
    value = element.value and masker.named(holds, element.value)
    addresses = {name: masker.text(each) for name, each in element.style.items() if "url(" in each}
    if (attributes, value, children) == (own, element.value, element.children) and not addresses:
        return element
    return _but(element, attributes=attributes, value=value, children=children, style=element.style | addresses)


def _header(name: str, value: str, masker: Masker) -> str:
    def cookie(pair: str) -> str:
        name, equals, value = pair.partition("=")
        return f"{name}={_cookie(name, value, masker)}" if equals else masker.whole(pair)

    if name == "cookie":
        return "; ".join(map(cookie, value.split("; ")))
    if not (_BROWSERS_HEADER.fullmatch(name) or names_a_secret(name)) and any(map(looks_like_a_token, value.split())):
        return masker.whole(value)  # An app may send a key under any name.
    return masker.named(name, value)


def _cookie(name: str, value: str, masker: Masker) -> str:
    if name.startswith(PLANTED):
        return value
    masker.note(name, value)
    masker.text(value)  # It may hold a token that also stands alone elsewhere.
    return masker.whole(value)


def _call(call: ApiCall, masker: Masker) -> ApiCall:
    headers = {name: _header(name, value, masker) for name, value in call.headers.items()}
    query = tuple((name, masker.named(name, value)) for name, value in call.query)
    path, resource = masker.text(call.path), call.resource and masker.text(call.resource)
    return _but(call, path=path, resource=resource, query=query, body=masker.json(call.body), headers=headers)


def _stored(kind: str, held: dict[str, str], masker: Masker) -> Iterator[tuple[str, str]]:
    for key, text in held.items():
        if kind == "cookie":
            value = text.removesuffix(SESSION_COOKIE)
            yield key, _cookie(key.partition("/")[0], value, masker) + text.removeprefix(value)
        else:
            yield masker.known(key), masker.named(key if kind in ("local", "session") else "", text)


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
