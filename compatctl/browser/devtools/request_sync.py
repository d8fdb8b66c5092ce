"""Keeps a paused page and the backend in step: time may pass only when nothing is on its way between them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from compatctl.backend.clock import SOCKET_MESSAGE, Sent, Wire
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.devtools.traffic import PageRequest
from compatctl.browser.tab import NeedsRealClock, PageReplaced
from compatctl.machine import stretched

CONNECTIONS_PER_HOST = 6
PATIENCE_S = 5.0
"""Real time after which a request that neither arrives nor ends is given up on."""
_PATIENCE_WITH_SERVICE_WORKER_S = 0.5
_PROMPT_S = 0.004
_FIRST_PAUSE_S = _BODY_S = 0.03
_LONGEST_PAUSE_S = 0.25
_QUEUE_PROOF_S = 0.1
_USE_THE_CACHE = ("GET", "PUT", "PATCH", "DELETE")
_READ_BY_SCRIPT = ("Fetch", "XHR", "Ping", "EventSource", "Media", "Other")


@dataclass(frozen=True)
class Arrival:
    wire: Wire
    admit: Callable[[float], None]


class RequestSync:
    def __init__(
        self,
        tab: DevtoolsTab,
        is_api_call: Callable[[PageRequest], bool],
        tick: Callable[[], Awaitable[None]],
        *,
        is_exact: bool,
    ) -> None:
        self._tab, self._is_api_call, self._tick = tab, is_api_call, tick
        self._is_exact = is_exact
        self._arrivals: list[Arrival] = []
        self._expected: list[PageRequest] = []
        self._queued: set[PageRequest] = set()
        """Expected requests that the browser is holding back."""
        self._held: list[PageRequest] = []
        self._loading: list[PageRequest] = []
        self._holds_any_request, self._traffic = False, tab.traffic

    def arrive(self, arrival: Arrival) -> None:
        self._arrivals.append(arrival)
        self._tab.notify()

    async def collect(self) -> tuple[list[tuple[Arrival, PageRequest | None]], list[PageRequest]]:
        """Waits for all that the page has sent.

        Returns the API calls in the page's order, each with the request that says when it was sent unless it counts
        as sent now; and the other requests, which have been answered.
        """
        tab = self._tab
        if tab.traffic is not self._traffic and self._holds_any_request:
            self._held, self._loading, self._expected = [], [], []  # No word comes of a page that has been left.
        queued_before, self._traffic = set(self._queued), tab.traffic
        if not await self._wait(self._all_accounted_for):
            tab.traffic.connecting.clear()
        if newly_queued := self._queued - queued_before:
            # A twin that bypasses the cache, or a request whose forerunner was merely quicker, comes after all.
            await self._barrier()
            await tab.wait_until(lambda: newly_queued <= self._that_came(), _QUEUE_PROOF_S)
            self._queued -= newly_queued & self._that_came()
        await self._await_word_of_arrivals()
        behind = self._behind_a_held_call()
        loaded, self._loading = [each for each in self._loading if each not in behind], behind
        if loaded:
            await self._read_bodies(loaded)
            await self._await_word_of_arrivals()  # A script that has just loaded may have sent a call meanwhile.
        pairs = self._pairs()
        calls = [(arrival, None if sent in self._queued else sent) for sent, arrival in pairs.items()]
        calls += [(arrival, None) for arrival in self._arrivals if not any(arrival is a for a in pairs.values())]
        self._held = [sent for sent in (*self._held, *pairs) if not sent.is_finished and sent.kind != "WebSocket"]
        self._expected = [sent for sent in self._expected if sent not in pairs and not sent.is_finished]
        self._arrivals = []
        return calls, loaded

    async def deliver(self, send: Callable[[], Sent | None]) -> Sent | None:
        """Sends one thing and waits until the page has it, since two sent together arrive in either order."""
        traffic = self._tab.traffic
        self._held = [request for request in self._held if not request.is_finished]
        frames, events = traffic.frames_received, {request: request.events for request in self._held}
        awaiting_headers = [request for request in self._held if not request.has_headers]
        self._queued -= set(self._loading)  # Whether they still wait must be seen anew.
        sent = send()
        if sent is None:
            return None
        if sent.part == "frame":
            await self._wait(lambda: traffic.frames_received > frames or not traffic.open_sockets)
            return sent
        # Identical requests cannot be told apart, so any of them will do.
        twins = [request for request in self._held if request.wire.matches(sent.request)]
        if sent.part == "event" and all(request.kind == "EventSource" for request in twins):
            await self._wait(lambda: not twins or any(r.is_finished or r.events > events[r] for r in twins))
            return sent
        if waiting := [request for request in twins if request in awaiting_headers]:
            await self._wait(lambda: any(r.has_headers or r.is_finished for r in waiting))
            twins = [request for request in waiting if request.has_headers or request.is_finished]
        await self._read_bodies(twins)
        if sent.part == "answer":
            # On a busy machine a body may trail its headers. Elsewhere this would only slow pages that never read it.
            await self._tab.wait_until(lambda: all(r.is_finished for r in twins[:1]), stretched(_BODY_S) - _BODY_S)
            self._held = [request for request in self._held if request not in twins[:1]]
        return sent

    async def await_dropped(self) -> None:
        """After the backend has cut its connections."""
        await self._wait(lambda: all(r.is_finished for r in self._held) and not self._tab.traffic.open_sockets)

    async def _await_word_of_arrivals(self) -> None:
        """The page's own word of a request may come after the request, which it would then wait for in vain."""
        counted = 0
        while len(self._arrivals) > max(counted, len(self._pairs())):
            counted = len(self._arrivals)
            await self._barrier()
            await self._wait(self._all_accounted_for)

    def _all_accounted_for(self) -> bool:
        traffic = self._tab.traffic
        for request in traffic.unread:
            if self._is_api_call(request):
                self._expected.append(request)
            elif request.wire.method != SOCKET_MESSAGE:
                self._loading.append(request)
        traffic.unread.clear()
        self._expect_what_is_held()
        self._queued.update(behind := self._behind_a_held_call())
        if traffic.connecting or not all(_has_answer(each) or each in behind for each in self._loading):
            return False
        pairs, holding = self._pairs(), self._holding()
        missing = [r for r in self._expected if r not in pairs and not (r.is_finished or r.has_headers)]
        queued = [request for request in missing if _waits_its_turn(request, holding)]
        self._queued.update(queued)
        return len(queued) == len(missing)

    def _expect_what_is_held(self) -> None:
        """Of a real app's requests, only the server knows which it holds back."""
        # Of two identical ones the first was taken for the held one. Its answer shows that it was not.
        for request in [each for each in self._pairs() if each.has_headers] if self._holds_any_request else ():
            self._expected.remove(request)
            self._loading.append(request)
        for request in self._loading[:] if self._arrivals else ():
            paired = self._pairs().values()
            free = (each for each in self._arrivals if not any(each is other for other in paired))
            if not _has_answer(request) and any(each.wire.matches(request.wire) for each in free):
                self._loading.remove(request)
                self._expected.append(request)
                self._holds_any_request = True

    def _behind_a_held_call(self) -> list[PageRequest]:
        holding = self._holding() if self._holds_any_request else []
        return [each for each in self._loading if holding and not _has_answer(each) and _waits_its_turn(each, holding)]

    def _holding(self) -> list[PageRequest]:
        return [each for each in (*self._held, *self._pairs()) if not each.is_finished and each.kind != "WebSocket"]

    def _that_came(self) -> set[PageRequest]:
        self._expect_what_is_held()
        return {*self._pairs(), *filter(_has_answer, self._loading)}

    def _pairs(self) -> dict[PageRequest, Arrival]:
        pairs, free = {}, list(self._arrivals)
        for request in self._expected:
            for index, arrival in enumerate(free):
                if arrival.wire.matches(request.wire):
                    pairs[request] = free.pop(index)
                    break
        return pairs

    async def _read_bodies(self, requests: list[PageRequest]) -> None:
        """A body that the page never reads is never reported as finished, so watch for progress instead."""
        tab, progress = self._tab, -1
        while progress != tab.traffic.progress:
            progress = tab.traffic.progress
            if await tab.wait_until(lambda: all(request.is_finished for request in requests), _PROMPT_S):
                return
            await self._barrier()

    async def _barrier(self) -> None:
        """Returns once the network process, and then the page, have handled all that reached them before."""
        await self._tab.send("Network.getCookies", urls=[])
        with suppress(PageReplaced):
            await self._tab.evaluate("0")

    async def _wait(self, condition: Callable[[], bool]) -> bool:
        """Some of the page's tasks, such as opening a socket, run only while time does, so it ticks meanwhile."""
        pause_s, waited_s = _PROMPT_S if self._tab.traffic.connecting else _FIRST_PAUSE_S, 0.0
        while waited_s < (_PATIENCE_WITH_SERVICE_WORKER_S if self._tab.has_service_worker else PATIENCE_S):
            if await self._tab.wait_until(condition, pause_s):
                return True
            await self._tick()
            waited_s, pause_s = waited_s + pause_s, min(pause_s * 2, _LONGEST_PAUSE_S)
        if self._is_exact:
            raise NeedsRealClock("a request could not be kept in step with virtual time")
        self._expected = [request for request in self._expected if request in self._pairs()]
        return False


def _has_answer(request: PageRequest) -> bool:
    return request.is_finished or (request.has_headers and request.kind in _READ_BY_SCRIPT)


def _waits_its_turn(request: PageRequest, holding: list[PageRequest]) -> bool:
    """Chromium keeps back a seventh request to a host, and all but a POST while a GET has their cache lock."""
    if request.kind == "WebSocket":
        return False
    lock = Wire("GET", request.wire.target, "")
    twin_is_held = request.wire.method in _USE_THE_CACHE and any(
        other.wire == lock and not other.has_headers for other in holding
    )
    return twin_is_held or len(holding) >= CONNECTIONS_PER_HOST
