"""How near a request is to a recorded one, field by field."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl

from pydantic import JsonValue

_MADE_UP = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+|(?<![\w-])(?:(?=[\w-]*\d)[\w-]{6,}|(?=[a-zA-Z]*[a-z][A-Z]+[a-z]?[A-Z])[a-zA-Z]{8,}|[a-zA-Z]{20,})"
)
"""Looks like an id, a token or a time, which may be another on each visit."""
_SCRAMBLED = re.compile(r"[a-z][A-Z][a-z]?[A-Z]|[A-Z][a-z]?[A-Z][a-z]|[a-zA-Z]\d+[a-zA-Z]")
_OTHER_ID, ONE_SIDE_ONLY, OTHER_WORDS = 1, 10, 1000
"""What a field adds to the distance. A read with other words asks for something else."""


class Request(Protocol):
    @property
    def method(self) -> str: ...
    @property
    def address(self) -> str: ...
    @property
    def body(self) -> str: ...


class Mismatch(NamedTuple):
    field: str
    recorded: str | None
    asked: str | None

    @property
    def cost(self) -> int:
        if self.recorded is None or self.asked is None:
            return ONE_SIDE_ONLY
        if _without_ids(self.recorded) == _without_ids(self.asked) or _are_short_tokens(self.recorded, self.asked):
            return _OTHER_ID
        is_token = all(re.fullmatch(r"[\w.~+/=-]{8,}", each) for each in (self.recorded, self.asked))
        return ONE_SIDE_ONLY if is_token and len(self.recorded) == len(self.asked) else OTHER_WORDS

    def __str__(self) -> str:
        """Without the values, which may be secrets."""
        return f"{self.field} is {'new' if self.recorded is None else 'missing' if self.asked is None else 'another'}"


def place_of(request: Request) -> str:
    """Only requests with the same place can match."""
    return f"{request.method} {_MADE_UP.sub('#', request.address.partition('?')[0])}"


def shape_of(request: Request) -> str:
    return _MADE_UP.sub("#", f"{request.method} {request.address} {request.body}")


def mismatches(recorded: Request, asked: Request) -> list[Mismatch]:
    old, new = (_fields(each.address, each.body) for each in (recorded, asked))
    return [Mismatch(name, old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)]


def distance(recorded: Request, asked: Request) -> int:
    if (recorded.address, recorded.body) == (asked.address, asked.body):
        return 0
    return sum(each.cost for each in mismatches(recorded, asked))


def renamed_ids(recorded: Request, asked: Request) -> Iterator[tuple[str, str]]:
    """The ids that the page made up, as they were and as they are now."""
    for each in mismatches(recorded, asked):
        if each.cost == _OTHER_ID:
            old, new = (_MADE_UP.findall(text or "") for text in (each.recorded, each.asked))
            yield from ((was, now) for was, now in zip(old, new, strict=False) if was != now and ":" not in was)


def with_call_ids(answer: bytes, recorded: Request, asked: Request) -> bytes:
    """An answer repeats its call's `id`, as in JSON-RPC, and a counter is too short to be renamed everywhere."""
    if recorded.body == asked.body or '"id"' not in recorded.body or b'"id"' not in answer:
        return answer
    try:
        old, new, told = (json.loads(each) for each in (recorded.body, asked.body, answer))
    except ValueError:
        return answer
    ids = {
        json.dumps(was["id"]): now.get("id") for was, now in zip(_calls(old), _calls(new), strict=False) if "id" in was
    }
    repeating = [each for each in _calls(told) if json.dumps(each.get("id")) in ids]
    for each in repeating:
        each["id"] = ids[json.dumps(each["id"])]
    return json.dumps(told).encode() if repeating else answer


def _calls(value: JsonValue) -> list[dict[str, JsonValue]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _are_short_tokens(one: str, other: str) -> bool:
    """By chance one of two may look like a word, which must not decide between the answers to a poll."""
    are_alike = len(one) == len(other) and all(re.fullmatch(r"[\w.-]{6,12}", each, re.ASCII) for each in (one, other))
    return are_alike and any(_SCRAMBLED.search(each) for each in (one, other))


def _without_ids(text: str) -> str:
    return re.sub(r"\d+", "#", _MADE_UP.sub("#", text))


@lru_cache(4096)
def _fields(address: str, body: str) -> dict[str, str]:
    path, _, query = address.partition("?")
    found = {"its path": path}
    for name, value in parse_qsl(query, keep_blank_values=True):
        field = f"the parameter {name}" if value or not re.search(r"\d", name) else "the parameter without a name"
        found[field] = f"{found[field]},{value or name}" if field in found else value or name
    return found | dict(_leaves(json.loads(body), "the body") if body[:1] in ("{", "[", '"') else [("the body", body)])


def _leaves(value: JsonValue, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list) and value:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(each, f"the field {key}" if name == "the body" else f"{name}.{key}")
    else:
        yield name, value if isinstance(value, str) else json.dumps(value)
