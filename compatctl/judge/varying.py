"""Learns from a checked app's controls which ids and times vary by themselves, and masks those on every side.

A value that both controls have in some place is never masked there, so nothing on which they agree is lost.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from compatctl.records.trial import TrialRecord

VARIES = "(varies)"
_TOKEN = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9]+")
_TEXTS = {"dom", "screen", "other_calls", "rendered", "screens", "page", "storage", "errors", "checks", "glances"}
_LONGEST_WORD = 20
_RACED_FOR = ("focus", "selection", "scroll")
_RENDER_COUNT = re.compile(r":r[0-9a-v]{1,4}:|«r[0-9a-v]{1,4}»|_r_[0-9a-v]{1,4}_")

Place = tuple[str, str, int]
"""The key that a text stands under, the plain word before a token, and how many tokens have come since."""
Change = Callable[[Place, str], str]


def without_varying(controls: Sequence[TrialRecord], *others: TrialRecord) -> list[TrialRecord]:
    """The controls and then the others."""
    records = [_without_render_counts(each) for each in (*controls, *others)]
    if len(controls) < 2:
        return records
    first, second = map(_tokens, records[:2])
    common = {place: first[place] & second[place] for place in first.keys() & second.keys()}
    common = {place: both for place, both in common.items() if both != first[place] and both != second[place]}
    if not common:
        return records

    def masked(place: Place, token: str) -> str:
        return VARIES if place in common and token not in common[place] else token

    return [
        TrialRecord.model_validate(dict(each) | _changed(each.model_dump(include=_TEXTS), masked)) for each in records
    ]


def without_chance_facts(every_control: Iterable[TrialRecord], records: Sequence[TrialRecord]) -> list[TrialRecord]:
    """Where a race in the app decides the focus or the scroll, all outcomes that controls had count as one."""
    pages = [each.page for each in every_control if each.page]
    had = {name: values for name in _RACED_FOR if len(values := {page.get(name, "") for page in pages}) > 1}

    def masked(page: dict[str, str]) -> dict[str, str]:
        return page | {name: VARIES for name, values in had.items() if page.get(name, "") in values}

    return [each.model_copy(update={"page": masked(each.page)}) if each.page and had else each for each in records]


def _without_render_counts(record: TrialRecord) -> TrialRecord:
    """React's useId counts renders, also those that are thrown away, so two controls agree on it only by luck."""
    text, found = _RENDER_COUNT.subn("(id)", record.model_dump_json(exclude_defaults=True))
    return TrialRecord.model_validate_json(text) if found else record


def _tokens(record: TrialRecord) -> dict[Place, set[str]]:
    found: dict[Place, set[str]] = defaultdict(set)

    def note(place: Place, token: str) -> str:
        found[place].add(token)
        return token

    _changed(record.model_dump(include=_TEXTS), note)
    return found


def _changed(value: Any, change: Change, key: str = "", *, is_data: bool = False) -> Any:
    """Numbers count only in the app's own data, where they may be times."""
    if isinstance(value, dict):
        return {
            _in_text(name, change, key): _changed(each, change, _plain(name), is_data=is_data or name == "body")
            for name, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [_changed(each, change, key, is_data=is_data) for each in value]
    if is_data and type(value) in (int, float):
        return VARIES if VARIES in _in_text(str(value), change, key) else value
    return _in_text(value, change, key) if isinstance(value, str) else value


def _plain(name: str) -> str:
    return "".join(_pieces(name, lambda *_: "#", ""))


def _in_text(text: str, change: Change, key: str) -> str:
    return "".join(_pieces(text, change, key))


def _pieces(text: str, change: Change, key: str) -> Iterator[str]:
    word, since, done = "", 0, 0
    for match in _TOKEN.finditer(text):
        if match[0].isalpha() and len(match[0]) <= _LONGEST_WORD:
            word, since = match[0], 0
            continue
        yield text[done : match.start()]
        yield change((key, word, since), match[0])
        since, done = since + 1, match.end()
    yield text[done:]
