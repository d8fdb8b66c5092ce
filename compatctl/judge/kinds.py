"""Whether a value is of the kind that a varying key has among the controls."""

import re
from collections.abc import Collection
from functools import lru_cache

from compatctl.judge.keys import Value
from compatctl.masking.masker import MASK, by_kind

_TOKEN = re.compile(r"\[object Object\]|\{\}|\[\]|[\w.:+-]+")
_LOST = frozenset(("undefined", "null", "NaN", "Infinity", "Invalid", "[object Object]", "{}", "[]", "a date in 1970"))
_LONG = 9


def is_within(value: Value, usual: Collection[Value]) -> bool:
    """A time may be another time, but not 0; a token another token, but not `undefined`."""
    present = {each for each in usual if each is not None}
    if value is None or len(present) < 2:
        return False
    if isinstance(value, int):
        counts = [each for each in present if isinstance(each, int)]
        return min(counts) // 2 <= value <= 2 * max(counts) + 1 and (value > 0 or 0 in counts)
    if not isinstance(value, str):
        return True
    own, models = _TOKEN.findall(value), [_TOKEN.findall(str(each)) for each in present]
    if len({len(each) for each in models}) == 1:
        places = [set(tokens) for tokens in zip(*models, strict=True)]
        is_prose = 3 * sum(len(each) > 1 and "word" in map(_kind, each) for each in places) > len(places) > 2
        if not is_prose:
            return len(own) == len(places) and all(map(_fits, own, places))
    kinds, always = {_kind(each) for each in own}, set.intersection(*({_kind(t) for t in each} for each in models))
    ever = {_kind(token) for each in models for token in each}
    return (bool(own) or not all(models)) and not (kinds & _LOST) - ever and always - {"word", "number"} <= kinds


def _fits(token: str, usual: set[str]) -> bool:
    if token in usual or len(usual) < 2:
        return token in usual
    kinds = {_kind(each) for each in usual}
    if token == "0" and all(re.match(r"[1-9]\d\d", each) for each in usual):
        return False
    # A short id may be all digits by chance.
    is_an_id = any(len(each) == len(token) and re.search(r"\d", each) and _kind(each) == "word" for each in usual)
    return _kind(token) in kinds or (is_an_id and token.isdigit())


@lru_cache(maxsize=4096)
def _kind(token: str) -> str:
    if token in _LOST:
        return token
    if MASK.fullmatch(token):
        return by_kind(token)
    if re.match(r"\d{4}-\d\d-\d\d", token):
        return "a date in 1970" if token.startswith("1970") else "date"
    if number := re.fullmatch(r"[+-]?(\d+)(\.\d+)?", token):
        return "number" if len(number[1]) < _LONG else "large number"
    return "long id" if len(token) > 2 * _LONG + 2 else "word"
