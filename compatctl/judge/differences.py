"""Makes differences, and leaves out repeats."""

import json
import re
from collections.abc import Iterable
from typing import get_args

from compatctl.masking.masker import by_kind
from compatctl.records.summary import Difference
from compatctl.values import Change, clip_pair, hash_value, without_own_ports

FINGERPRINT_DIGITS = 12
_MADE_UP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}|\d{10,}")


def canonical(value: object) -> str:
    """JSON text, in which true is not 1 and the order of keys is fixed."""
    return without_own_ports(json.dumps(value, sort_keys=True, ensure_ascii=False))


def lasting(text: str) -> str:
    """Without the ids, times and masks that are others in each run."""
    return _MADE_UP.sub("id", by_kind(text))


def difference(
    facet: str, locator: str, control: str, subject: str, key: str = "", change: object = None, kind: Change = "result"
) -> Difference:
    """`change` is what the fingerprint covers, where the two values also hold much that did not change."""
    fingerprint = hash_value(_lasting([control, subject] if change is None else change))[:FINGERPRINT_DIGITS]
    control, subject = (text or "nothing" for text in clip_pair(control, subject))
    return Difference(
        facet=facet, locator=locator, key=key, control=control, subject=subject, fingerprint=fingerprint, change=kind
    )


def worst_change(changes: Iterable[Change]) -> Change:
    return min(changes, key=get_args(Change).index, default="result")


def _lasting(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_lasting(each) for each in value]
    return lasting(value) if isinstance(value, str) else value


def distinct(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    """Of those with one name and one change, the first."""
    found: dict[tuple[str, str], Difference] = {}
    for each in differences:
        found.setdefault((each.name, each.fingerprint), each)
    return tuple(found.values())


def first_of_each(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    by_name: dict[str, Difference] = {}
    for found in differences:
        by_name.setdefault(found.name, found)
    return tuple(by_name.values())
