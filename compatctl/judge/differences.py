"""Makes differences, and leaves out repeats."""

from collections.abc import Iterable

from compatctl.records.summary import Difference
from compatctl.values import clip_pair, hash_value

FINGERPRINT_DIGITS = 12


def difference(
    facet: str, locator: str, control: str, subject: str, key: str = "", change: object = None
) -> Difference:
    """`change` is what the fingerprint covers, where the two values also hold much that did not change."""
    fingerprint = hash_value([control, subject] if change is None else change)[:FINGERPRINT_DIGITS]
    control, subject = (text or "nothing" for text in clip_pair(control, subject))
    return Difference(facet=facet, locator=locator, key=key, control=control, subject=subject, fingerprint=fingerprint)


def distinct(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    return tuple({(found.name, found.fingerprint): found for found in differences}.values())


def first_of_each(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    by_name: dict[str, Difference] = {}
    for found in differences:
        by_name.setdefault(found.name, found)
    return tuple(by_name.values())
