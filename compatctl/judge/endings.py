"""Whether a trial on a bad network ended right: as on a clean one, or with an honest word of what failed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from compatctl.definitions.scenario import Scenario
from compatctl.judge.differences import canonical, lasting
from compatctl.judge.facets.signatures import calls_of, content_of, endpoint_of
from compatctl.judge.facets.tree import Forest, Node
from compatctl.judge.oracle import shows_its_own_bug, what_is_wrong
from compatctl.records.trial import GAVE_UP, ApiCall, Slot, TrialRecord
from compatctl.values import clip, is_heartbeat, is_keep_alive

MOST_TOLD = 3
_ERROR_WORDS = re.compile(
    r"error|fail|unable|could ?n.t|could not|can.?not|can.t|wrong|try again|retry|offline|unavailable|gateway"
    r"|\b50[23]\b|not (?:saved|sent|connected)|connection|problem|fehler|erreur|ошибк|错误|失败|エラー|失敗|오류",
    re.IGNORECASE,
)
_DURATION_OR_RATE = r"(?<!\w)(?:\d[\d.,]*|-+) ?(?P<unit>ms|s|secs?|seconds?|(?:[kKMG]i?)?B/s|[kKMG]bps)\b"
_NAMED_LATENCY = r"\b(?i:rtt|ping|latency):? ?\d[\d.,]*(?: ?ms\b)?"
_TIME_TO_THE_SECOND = r"\b\d\d?:\d\d:\d\d\b"
_TIMING = re.compile(f"{_DURATION_OR_RATE}|{_NAMED_LATENCY}|{_TIME_TO_THE_SECOND}")
"""A page that tells when a call came, or how long it took, rightly tells something else on another network."""
_MARKS = ("class", "id", "data-testid", "data-type")
_ADDING = ("POST", "MESSAGE")
"""Sending any other write twice leaves what sending it once does."""


@dataclass(frozen=True)
class Ending:
    kind: Literal["right", "honest", "wrong", "unknown"]
    why: str = ""

    @property
    def is_wrong(self) -> bool:
        return self.kind == "wrong"


class Text(NamedTuple):
    place: str
    words: str
    mark: Literal["", "alert", "error"]


class Departure(NamedTuple):
    """Of what a page shows: each side's texts among those that differ, in the page's order."""

    clean: tuple[str, ...]
    found: tuple[str, ...]

    def __str__(self) -> str:
        gained, lost = Counter(self.found) - Counter(self.clean), Counter(self.clean) - Counter(self.found)
        parts = [f"{verb} {_listed([*own])}" for verb, own in (("shows", gained), ("lacks", lost)) if own]
        return f"the page {' and '.join(parts) or f'shows {_listed(self.found)} in another order'}"


class Clean:
    """What a flow does on a clean network, without what varies there by itself."""

    def __init__(self, scenario: Scenario, records: Sequence[TrialRecord], *, is_real_app: bool) -> None:
        self._scenario, self._records, self._is_real_app = scenario, records, is_real_app
        self._forest = Forest()
        self._pages: dict[int, tuple[TrialRecord, list[list[Text] | None]]] = {}

    def ending_of(self, record: TrialRecord) -> Ending:
        if record.ending != "completed":
            return Ending("wrong", f"it ended as {record.ending}")
        if doubled := self.doubled(record):
            return Ending("wrong", f"{endpoint_of(doubled)} was stored twice")
        if not (why := self._what_is_wrong(record)):
            return Ending("right")
        has_failed = record.was_offline or any(call.staged for call in calls_of(record))
        if has_failed and self._tells_of_an_error(record) and not shows_its_own_bug(self._scenario, record):
            return Ending("honest", why)
        if doubt := self.why_unknown(record) or self._why_guessed(record):
            return Ending("unknown", doubt)
        # A second press that sent nothing twice did something else, such as closing what the first had opened.
        if record.was_pressed_again:
            return Ending("unknown", "the user pressed twice")
        return Ending("wrong", why)

    def end_alike(self, one: TrialRecord, other: TrialRecord) -> bool:
        ours, theirs = (
            (self._shown(each, -1), each.server, {name: len(own) for name, own in self._stored(each).items()})
            for each in (one, other)
        )
        return ours == theirs

    def departure(self, record: TrialRecord, step: int = -1) -> Departure | None:
        clean, found = (self._shown(each, step) for each in (self._records[0], record))
        if clean is None or found is None or clean == found:
            return None
        ours, theirs = Counter(clean), Counter(found)
        odd = {*(ours - theirs), *(theirs - ours)} or {was for was, now in zip(clean, found, strict=True) if was != now}
        return Departure(*(tuple(each for each in side if each in odd) for side in (clean, found)))

    def all_shown(self, record: TrialRecord) -> list[str]:
        """At its end, with what varies."""
        return [each.words for each in self._texts(record)[-1] or ()]

    def doubled(self, record: TrialRecord) -> ApiCall | None:
        usual = self._stored(self._records[0])
        for endpoint, calls in self._stored(record).items():
            alike = Counter(_content(each) for each in calls if each.method in _ADDING)
            if len(calls) > len(usual.get(endpoint, calls[:1])) and max(alike.values(), default=0) > 1:
                return calls[0]
        return None

    def miswritten(self, record: TrialRecord) -> tuple[ApiCall, ApiCall | None] | None:
        """A last write of the clean run, and what came in its place. An app may also join several writes into one."""
        stored, (first, *others) = self._stored(record), map(self._stored, self._records)
        for endpoint, calls in first.items():
            if not (own := stored.get(endpoint)):
                return calls[-1], None
            is_steady = all(_contents(each.get(endpoint, [])) == _contents(calls) for each in others)
            if is_steady and len(own) == len(calls) and _content(calls[-1]) not in _contents(own):
                return calls[-1], own[-1]
        return None

    def why_unknown(self, record: TrialRecord) -> str | None:
        """A recording cannot tell what the server would have said to a call that the clean run never made."""
        usual = {_content(call) for each in self._records for call in calls_of(each)}
        odd = (each for each in calls_of(record) if each.is_unrecorded and _content(each) not in usual)
        return next((f"{endpoint_of(each)} was not recorded" for each in odd), None)

    def _why_guessed(self, record: TrialRecord) -> str | None:
        """The ending may be wrong only because the recording had to stand in for the server in another state."""
        if not self._is_real_app:
            return None
        usual = {(_content(call), call.step) for each in self._records for call in calls_of(each) if call.is_guessed}
        for call in calls_of(record):
            if call.is_guessed and (_content(call), call.step) not in usual:
                return f"{endpoint_of(call)} was not recorded with the server in that state"
        if _messages(record) not in map(_messages, self._records):
            return "the page used its socket otherwise than in the recording"
        return None

    def _what_is_wrong(self, record: TrialRecord) -> str | None:
        if self._scenario.oracle:
            return what_is_wrong(self._scenario, record)
        if stuck := (record.page or {}).get(GAVE_UP):
            return f"the user gave up {stuck}"
        if departure := self.departure(record):
            return str(departure)
        if record.server != self._records[0].server:
            return "the server holds other data"
        if not (both := self.miswritten(record)):
            return None
        return f"{endpoint_of(both[0])} {'stored something else' if both[1] else 'was never stored'}"

    def _tells_of_an_error(self, record: TrialRecord) -> bool:
        """At any time, since a toast does not stay."""
        usual = {words for each in self._records for words in self._ever_shown(each)}
        if any(_ERROR_WORDS.search(words) for words in self._ever_shown(record) - usual):
            return True
        loaded = {each.words for each in self._texts(self._records[0])[0] or ()}
        marked = (each for page in self._texts(record) for each in page or () if each.mark)
        return any(each.words not in (loaded if each.mark == "error" else usual) for each in marked)

    def _ever_shown(self, record: TrialRecord) -> set[str]:
        passing = (words for slot in (record.screens.slots if record.screens else ()) for words in _words_in(slot))
        read = (each.words for page in self._texts(record) for each in page or ())
        return {*passing, *read, (record.page or {}).get("dialogs", "")}

    def _stored(self, record: TrialRecord) -> dict[str, list[ApiCall]]:
        return {name: own for name, own in _writes(record, self._is_real_app).items() if name not in self._periodic}

    @cached_property
    def _periodic(self) -> set[str]:
        """What a real app sends by itself: another number of times in each run, or again after the last step."""
        if not self._is_real_app:
            return set()
        first, *others = (_writes(each, is_real_app=True) for each in self._records)
        record = self._records[0]
        late = {endpoint_of(each) for each in calls_of(record)[record.steps[-2].calls :]} if record.steps[1:] else ()
        return {
            name
            for name in {name for each in (first, *others) for name in each}
            if any(len(each.get(name, ())) != len(first.get(name, ())) for each in others)
            or (name in late and len(first[name]) > 1)
        }

    def _shown(self, record: TrialRecord, step: int) -> list[str] | None:
        page = self._texts(record)[step] if record.steps else None
        if page is None:
            return None
        return [_TIMING.sub(r"# \g<unit>", each.words) for each in page if each.place not in self._restless]

    @cached_property
    def _restless(self) -> set[str]:
        """The places that differ between clean runs, or that a real app changes while nobody uses it."""
        first, *others = map(self._texts, self._records)
        pairs = [both for other in others for both in zip(first, other, strict=False)]
        pairs += [(first[-2], first[-1])] if self._is_real_app and first[1:] else []
        by_place = [(_by_place(one), _by_place(other)) for one, other in pairs if one is not None and other is not None]
        places = {place for one, other in by_place for place in one | other if one.get(place) != other.get(place)}
        in_turn = _shown_in_turn(self._records[0]) if self._is_real_app else set()
        return places | {each.place for page in first[-1:] for each in page or () if each.words in in_turn}

    def _texts(self, record: TrialRecord) -> list[list[Text] | None]:
        if id(record) not in self._pages:
            pages = [list(_texts_in(top)) if top else None for top in self._forest.documents(record)]
            self._pages[id(record)] = record, pages
        return self._pages[id(record)][1]


def _texts_in(node: Node, path: tuple[str, ...] = (), mark: Literal["", "alert", "error"] = "") -> Iterator[Text]:
    element, path = node.element, (*path[-2:], node.selector)
    if any("error" in node.attributes.get(name, "").lower() for name in _MARKS):
        mark = "error"
    elif node.attributes.get("role") in ("alert", "alertdialog"):
        mark = mark or "alert"
    state = element.value if element.checked is None else "checked" if element.checked else "not checked"
    for child in (state or "", *node.children):
        if isinstance(child, Node):
            yield from _texts_in(child, path, mark)
        elif element.visible and child.strip():
            yield Text(" > ".join(path), " ".join(child.split()), mark)


def _words_in(slot: Slot, after_ms: float = -math.inf) -> list[str]:
    quoted = (re.match(r'"(.*)", ', value) for at, value in slot.values if value and at > after_ms)
    return [found[1] for found in quoted if found]


def _shown_in_turn(record: TrialRecord) -> set[str]:
    """Texts such as rotating tips, which may be back at the first just when the page is read again.

    Two texts are not enough, since a list that polls goes to and fro between "Loading" and its rows.
    """
    last_step_ms = max((each.at_ms for each in record.schedule if each.kind == "step"), default=0)
    parts = (_words_in(slot, last_step_ms) for slot in (record.screens.slots if record.screens else ()))
    in_turn = (texts for texts in parts if len(set(texts)) > 2 and texts[0] in texts[2:])
    return {words for texts in in_turn for words in texts}


def _by_place(texts: Sequence[Text]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for each in texts:
        found[each.place].append(each.words)
    return found


def _writes(record: TrialRecord, is_real_app: bool) -> dict[str, list[ApiCall]]:
    """Those that a server has stored, by endpoint. It stores one with the same idempotency key once."""
    found: dict[str, dict[object, ApiCall]] = defaultdict(dict)
    for at, call in enumerate(calls_of(record)):
        is_stored = call.staged == "lost-commit" or not (call.staged or (call.status or 0) >= 400)
        is_a_beat = is_keep_alive(call.path, canonical(call.body))
        if call.writes and is_stored and not (call.on_leave or is_a_beat or (is_real_app and call.method == "MESSAGE")):
            fields = call.headers | (call.body if isinstance(call.body, dict) else {})
            key = next((canonical(value) for name, value in fields.items() if "idempot" in name.lower()), at)
            found[endpoint_of(call)].setdefault(key, call)
    return {endpoint: list(own.values()) for endpoint, own in found.items()}


def _messages(record: TrialRecord) -> list[int]:
    """The step of each message that it sent on a socket."""
    sent = (each for each in calls_of(record) if each.method == "MESSAGE")
    return [each.step for each in sent if not is_heartbeat(str(each.body))]


def _content(call: ApiCall) -> str:
    return lasting(canonical([call.method, call.path, call.query, content_of(call).body]))


def _contents(calls: Sequence[ApiCall]) -> list[str]:
    return list(map(_content, calls))


def _listed(texts: Sequence[str]) -> str:
    rest = f" and {len(texts) - MOST_TOLD} more" if len(texts) > MOST_TOLD else ""
    return ", ".join(f'"{clip(each, 60)}"' for each in texts[:MOST_TOLD]) + rest
