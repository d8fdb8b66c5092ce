"""Differences as reports show them."""

from collections.abc import Iterable

from compatctl.records.summary import Difference

MOST_SHOWN_CHARACTERS = 300
_SHARED_START_SHOWN = 60


def difference(facet: str, locator: str, control: str, subject: str) -> Difference:
    """Long values are cut to the stretch where they part."""
    skipped = 0
    if max(len(control), len(subject)) > MOST_SHOWN_CHARACTERS:
        shared = next((i for i, (a, b) in enumerate(zip(control, subject, strict=False)) if a != b), None)
        skipped = max(0, (min(len(control), len(subject)) if shared is None else shared) - _SHARED_START_SHOWN)

    def cut(text: str) -> str:
        end = skipped + MOST_SHOWN_CHARACTERS
        return "..." * bool(skipped) + text[skipped:end] + "..." * (len(text) > end) or "nothing"

    return Difference(name=f"{facet}:{locator}", control=cut(control), subject=cut(subject))


def first_of_each(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    by_name: dict[str, Difference] = {}
    for found in differences:
        by_name.setdefault(found.name, found)
    return tuple(by_name.values())
