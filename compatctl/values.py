"""The plain values that every layer speaks of."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal

from pydantic import JsonValue

JsonObject = dict[str, JsonValue]
ModelHost = Literal["page", "shared"]
ClockName = Literal["virtual", "real"]
BrowserName = Literal["chromium", "firefox", "webkit"]
Promise = Literal["transparent", "never-worse"]
Impact = Literal["app", "api", "edge"]
"""The gravest first."""
Verdict = Literal["pass", "fail", "inconclusive"]

LONGEST_VALUE = 300


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=("fail", "inconclusive", "pass").index, default="inconclusive")


def total(counts: Iterable[int | None]) -> int | None:
    """None unless something was measured."""
    measured = [count for count in counts if count is not None]
    return sum(measured) if measured else None


def storable(text: str) -> str:
    """Without half a surrogate pair, which no record can hold."""
    return text.encode(errors="replace").decode()


def hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def clip(text: str, most: int = LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def clip_pair(control: str, subject: str, most: int = LONGEST_VALUE) -> tuple[str, str]:
    """Shortens two values alike, keeping the place where they part."""
    if max(len(control), len(subject)) <= most:
        return control, subject
    parting = first_unequal(control, subject) or 0
    start = parting - most // 4 if parting > most // 2 else 0
    lead = "..." if start else ""
    return clip(lead + control[start:], most), clip(lead + subject[start:], most)


def first_unequal(one: Sequence[object], other: Sequence[object]) -> int | None:
    return next((index for index, (left, right) in enumerate(zip_longest(one, other)) if left != right), None)


def host_of(address: str) -> str:
    return address.split("://")[-1].split("/")[0]
