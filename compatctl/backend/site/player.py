"""Answers from a recording. A read gets what was answered at the same step, after the same writes."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from difflib import get_close_matches

from compatctl.backend.site import matching
from compatctl.backend.site.matching import ONE_SIDE_ONLY, OTHER_WORDS, Request, distance, place_of
from compatctl.backend.site.messages import Asked, NoAnswer, Reply
from compatctl.backend.site.writes import is_write
from compatctl.machine import stretched
from compatctl.records.recording import Exchange, Part, Recording
from compatctl.values import is_keep_alive

LONGEST_PAUSE_MS = 20
"""A flow's steps order its pushes, so they need not be as slow as they were."""
PATIENCE_FOR_A_MESSAGE_S = 3
_TEXT_TYPE = re.compile(r"^text/(?!javascript|css)|json|xml")
_COOKIE_DOMAIN = re.compile(r";\s*domain=[^;]*", re.IGNORECASE)


def _changes_data(exchange: Exchange) -> bool:
    address, body = exchange.address, exchange.body
    return is_write(exchange.method, address, body) and not is_keep_alive(address, body)


class Player:
    def __init__(self, recording: Recording, flow: str, origin: str) -> None:
        self._recording, self._has_moved = recording, origin != recording.origin
        self._renamed = {recording.origin: origin} if self._has_moved else {}
        """What the page calls things on this visit, by what it called them in the recording."""
        self._own = recording.of(flow)
        self._has_steps = any(part.step for each in self._own for part in each.parts or ())
        self._by_place: dict[str, list[Exchange]] = defaultdict(list)
        # An asset that the tab had cached was recorded with an earlier flow.
        others = [each for other in recording.flows.values() if other is not self._own for each in other]
        for each in (*self._own, *(each for each in (*others, *recording.assets) if each.is_asset)):
            self._by_place[place_of(each)].append(each)
        first = next(iter(recording.flows.values()), [])
        self._at_rest = [each for each in first if first is not self._own and each.method == "GET" and each.step]
        """What the app asked by itself after it had loaded, in the first visit that was recorded."""
        self._before_writing = [each for each in others if each.method == "GET" and not each.after_writes]
        self._used: set[int] = set()
        self._lost: list[Exchange] = []
        self._written = self._step = 0
        self._progress = asyncio.Event()
        self.parts_due = 0
        """Pushes that wait only for their pause."""

    @property
    def has_written(self) -> bool:
        return self._written > 0

    def begin_step(self, step: int) -> None:
        self._step = step
        self.advance()

    def lose_writes(self) -> None:
        """This step's writes do not arrive. Until one does after all, no read may tell of it."""
        self._lost += [each for each in self._own if each.step == self._step and _changes_data(each)]

    def find(self, asked: Asked) -> Exchange | None:
        as_recorded = Asked(
            asked.method, self._as_recorded(asked.address), self._as_recorded(asked.body), asked.purpose
        )
        alike = [each for each in self._by_place.get(place_of(as_recorded), ()) if self._may_match(each, as_recorded)]
        by_distance: dict[int, list[Exchange]] = defaultdict(list)
        for each in alike:
            by_distance[min(distance(each, as_recorded), distance(each, asked))].append(each)
        found = self._write(by_distance) if asked.writes else self._read(by_distance)
        if not found or (found.after_writes > self._written and found.step > self._step):
            # A poll that comes sooner than it did must not tell of a write that is still to come.
            polls = (each for each in self._at_rest if not asked.writes and not distance(each, as_recorded))
            found = next(polls, found)
        if not (found or asked.writes or self._written):
            # A key or a double click may land on another item than when it was recorded.
            alike = [each for each in self._before_writing if place_of(each) == place_of(as_recorded)]
            found = next((each for each in alike if not distance(each, as_recorded)), None)
        if found:
            self._used.add(id(found))
            if not found.is_asset:
                self.learn_names(found, asked)
        return found

    def is_a_guess(self, exchange: Exchange, asked: Asked) -> bool:
        """Whether the server was asked something else for that read, or had been sent other writes by then."""
        if asked.writes or exchange.is_asset:
            return False
        writes = [each for each in self._own if _changes_data(each)]
        then = [each for each in writes if each.after_writes < exchange.after_writes]
        has_other_data = [id(each) for each in then] != [id(each) for each in writes if id(each) in self._used]
        return has_other_data or any(each.cost >= ONE_SIDE_ONLY for each in matching.mismatches(exchange, asked))

    def nearest(self, asked: Asked) -> str:
        """What a miss came closest to."""
        alike = [each for each in self._own if each.method == asked.method and not each.is_asset]
        paths = {each.address.partition("?")[0] for each in alike}
        path = next(iter(get_close_matches(asked.address.partition("?")[0], paths, n=1)), None)
        if not (there := [each for each in alike if each.address.partition("?")[0] == path]):
            return "nothing like it was recorded"
        nearest = min(there, key=lambda each: distance(each, asked))
        worst = max(matching.mismatches(nearest, asked), key=lambda each: each.cost, default="it was answered already")
        return f"the nearest recorded call is {asked.method} {path}, but {worst}"

    def preflights(self, origin: str) -> list[Exchange]:
        return [each for each in self._own if each.method == "OPTIONS" and each.address.startswith(origin)]

    def headers_sent_to(self, origin: str) -> set[str]:
        return {name for each in self._own if each.address.startswith(origin) for name in each.header_names}

    async def reply(self, exchange: Exchange, asked: Asked) -> Reply:
        if exchange.failure:
            raise NoAnswer(exchange.failure)
        if exchange.status is None:
            await asyncio.Future()
        reply = Reply(exchange.status or 0, [self._header(*each) for each in exchange.headers])
        if exchange.parts is None:
            is_text = bool(_TEXT_TYPE.search(reply.header("content-type")))
            reply.body = matching.with_call_ids(self.content(exchange.content, is_text=is_text), exchange, asked)
        else:
            reply.rest = (self.content(part.content, is_text=True) async for part in self.parts(exchange))
            reply.body = await anext(reply.rest)
        return reply

    async def parts(
        self, exchange: Exchange, is_asked_for: Callable[[Part], bool] | None = None
    ) -> AsyncIterator[Part]:
        """Each when it is due: at its step, and after the writes and messages that came before it."""

        def is_due(part: Part) -> bool:
            if self._has_steps and self._step > part.step:
                return True
            is_in_time = not self._has_steps or self._step == part.step
            return is_in_time and self._written >= part.after_writes and (not is_asked_for or is_asked_for(part))

        given_up_on = 0
        for part in exchange.parts or ():
            while not is_due(part):
                await self._progress.wait()
            # A page that is a step behind would lose a reply that came before its question.
            try:
                async with asyncio.timeout(stretched(PATIENCE_FOR_A_MESSAGE_S)):
                    while is_asked_for and part.after_messages > given_up_on and not is_asked_for(part):
                        await self._progress.wait()
            except TimeoutError:
                given_up_on = part.after_messages
            self.parts_due += 1
            try:
                await asyncio.sleep((min(part.delay_ms, LONGEST_PAUSE_MS) if self._has_steps else part.delay_ms) / 1000)
            finally:
                self.parts_due -= 1
            yield part
        if not exchange.has_ended:
            await asyncio.Future()

    def advance(self) -> None:
        self._progress.set()
        self._progress = asyncio.Event()

    def learn_names(self, recorded: Request, asked: Request) -> None:
        self._renamed |= dict(matching.renamed_ids(recorded, asked))

    def content(self, key: str, *, is_text: bool) -> bytes:
        content = self._recording.read(key)
        return self._as_now(content.decode("latin-1")).encode("latin-1") if is_text and self._renamed else content

    def _may_match(self, recorded: Exchange, asked: Asked) -> bool:
        """Another path is another record or file, unless the page made up the part that differs."""
        old, new = (each.address.partition("?")[0].split("/") for each in (recorded, asked))
        if is_write(recorded.method, recorded.address, recorded.body) != asked.writes:
            return False
        # A page load does not ask for what a script did at another address, such as the same folder as JSON.
        if {recorded.purpose, asked.purpose} == {"document", "empty"} and recorded.address != asked.address:
            return False
        if old == new:
            return True
        ids = [was.encode() for was, now in zip(old, new, strict=True) if was != now]
        return not recorded.is_asset and not any(
            each in answer for answer in self._answers_before(recorded) for each in ids
        )

    def _answers_before(self, exchange: Exchange) -> list[bytes]:
        earlier = self._own[: next(at for at, each in enumerate(self._own) if each is exchange)]
        return [self._recording.read(each.content) for each in earlier if not each.is_asset]

    def _write(self, by_distance: dict[int, list[Exchange]]) -> Exchange | None:
        """One that is sent more often than it was recorded is answered again. Counting it is the judge's work."""
        for far, alike in sorted(by_distance.items()):
            unused = [each for each in alike if id(each) not in self._used]
            # A keep-alive that was recorded at a later step must not bring that step's state with it.
            due = [each for each in unused if each.step <= self._step] or (unused if len(unused) == len(alike) else [])
            if due:
                self._written = max(self._written, due[0].after_writes + 1)
                self.advance()
                return due[0]
            if far == 0 or (far == max(by_distance) and min(by_distance) < OTHER_WORDS):
                return by_distance[min(by_distance)][-1]
        return None

    def _read(self, by_distance: dict[int, list[Exchange]]) -> Exchange | None:
        if (least := min(by_distance, default=OTHER_WORDS)) >= OTHER_WORDS:
            return None
        alike = by_distance[least]
        if lost := [each.after_writes for each in self._lost if id(each) not in self._used]:
            alike = [each for each in alike if each.after_writes <= min(lost)] or alike
        if least and (of_this_step := [each for each in alike if each.step == self._step]):
            alike = of_this_step
        due = self._in_this_state(alike)
        return next((each for each in due if id(each) not in self._used), due[-1])

    def _in_this_state(self, alike: Sequence[Exchange]) -> list[Exchange]:
        now = [each for each in alike if each.step == self._step] or alike
        epochs = [each.after_writes for each in now]
        epoch = max((each for each in epochs if each <= self._written), default=min(epochs))
        due = [each for each in now if each.after_writes == epoch]
        step = max((each.step for each in due if each.step <= self._step), default=due[0].step)
        return [each for each in due if each.step == step]

    def _as_recorded(self, text: str) -> str:
        for was, now in self._renamed.items():
            text = text.replace(now, was)
        return text

    def _as_now(self, text: str) -> str:
        for was, now in self._renamed.items():
            text = text.replace(was, now)
        return text

    def _header(self, name: str, value: str) -> tuple[str, str]:
        is_bound_to_host = self._has_moved and name.lower() == "set-cookie"
        return name, self._as_now(_COOKIE_DOMAIN.sub("", value) if is_bound_to_host else value)
