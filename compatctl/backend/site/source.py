"""Where a real app's answers come from: its folder, its recording or its server. Some writes reach none of them."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path, PurePosixPath

from aiohttp import web

from compatctl.backend.clock import SOCKET_MESSAGE
from compatctl.backend.files import base_path_of, static_response
from compatctl.backend.site.guard import Guard
from compatctl.backend.site.live import LONG_POLL_AFTER_S, Live
from compatctl.backend.site.messages import PREFLIGHT, Asked, NoAnswer, Reply, message_text, open_to, origin_of
from compatctl.backend.site.player import Player
from compatctl.backend.site.preflights import answer_preflight
from compatctl.backend.site.recorder import Recorder
from compatctl.backend.site.secrets import secrets_of_state
from compatctl.backend.site.socket_player import SocketPlayer
from compatctl.backend.site.victims import RecordedCall, recorded_calls
from compatctl.backend.sockets import relay_socket
from compatctl.builders.materials import SiteFiles
from compatctl.plan.spec import SiteBackend
from compatctl.records.migrations import migrated
from compatctl.records.plan import SecretsFile
from compatctl.records.recording import SOCKET, Recording
from compatctl.records.trial import NOT_RECORDED, Fate
from compatctl.values import is_heartbeat

MOST_UNANSWERED = 10
PATIENCE_FOR_A_REPLY_S, PATIENCE_FOR_MORE_S = 1.0, 0.15
"""On a live socket."""
OnFate = Callable[[Fate], None]


@lru_cache(2)
def _recording(file: Path, _changed_at: int) -> Recording:
    stored = migrated(json.loads(file.read_bytes()), SecretsFile)
    return SecretsFile.model_validate(stored).recording or Recording(origin="")


class Source:
    def __init__(self, spec: SiteBackend, files: SiteFiles) -> None:
        self._spec, self._target, self._files, self._origin = spec, spec.target, files, spec.side.origin
        self._recording = _recording(files.recording, files.recording.stat().st_mtime_ns)
        self.signed_in = self._recording.signed_in
        self.secrets = {*self._recording.secrets, *secrets_of_state(self.signed_in)}
        self.folder, self.guard, self.unanswered = files.folders.get(self._origin), Guard(spec), list[str]()
        self._live, self._talks_until = Live(), 0.0
        self._asking: dict[asyncio.Task[Reply], Asked] = {}
        self.assumptions: set[str] = set()
        self.unrecorded: set[Asked] = set()
        self.guessed: set[Asked] = set()
        """The reads whose latest answer the server might not have given."""
        self._taken = Recording(origin=self._origin)
        self._recorder: Recorder | None = None
        self._player: Player | None = None
        self.turn_to(spec.test.id if spec.test else spec.name)

    def turn_to(self, flow: str) -> None:
        """A suite's test may first run those that it depends on, each of which is recorded once."""
        kind, is_recorded = self._spec.kind, flow in self._recording.flows and self._spec.test is not None
        if kind == "recorded" or (kind == "recording" and is_recorded):
            self._player, self._recorder = Player(self._recording, flow, self._origin), None
        elif kind == "recording":
            self._player, self._recorder = None, Recorder(self._taken, flow)

    @property
    def is_busy(self) -> bool:
        is_talking = time.monotonic() < self._talks_until
        return self._live.is_busy or is_talking or bool(self._player and self._player.parts_due)

    def begin_step(self, opens: str | None) -> None:
        self.guard.begin_step(opens)
        if self._player:
            self._player.begin_step(self.guard.step)
        if self._recorder:
            self._recorder.step = self.guard.step

    @property
    def recorded_calls(self) -> list[RecordedCall] | None:
        return recorded_calls(self._recording, self._spec)

    def lose_writes(self) -> None:
        if self._player:
            self._player.lose_writes()

    async def close(self) -> None:
        if writing := [task for task, asked in self._asking.items() if asked.writes]:
            await asyncio.wait(writing, timeout=LONG_POLL_AFTER_S)
        for task in self._asking:
            task.cancel()
        await asyncio.gather(*self._asking, return_exceptions=True)
        await self._live.close()
        if self._spec.kind == "recording":
            self._files.taken(self._spec.name).write_text(self._taken.model_dump_json(), "utf-8")

    def leave_unanswered(self, asked: Asked, why: Exception | str) -> None:
        told = f"{asked} got no answer: {why}"
        if asked.may_be_a_call and told not in self.unanswered and len(self.unanswered) < MOST_UNANSWERED:
            self.unanswered.append(told)

    async def reply(self, request: web.Request, raw: bytes, asked: Asked, on_fate: OnFate) -> Reply:
        origin, player = origin_of(request), self._player
        folder, is_held = self.folder if origin == self._origin else None, self.guard.holds(asked, origin)
        if folder and (file := _file(folder, request, asked)):
            return file
        if player and not self._is_the_builds(asked, origin) and (exchange := player.find(asked)):
            if exchange.is_held_back or (is_held and self._target.has_har):
                on_fate("held-back")
            self.guessed.discard(asked)
            if self._spec.schedule and player.is_a_guess(exchange, asked):
                self.guessed.add(asked)
            reply = await player.reply(exchange, asked)
            return await self._as_this_build_answers(request, asked, reply) if self._has_own_server(origin) else reply
        if player and self._spec.schedule and not self._is_the_builds(asked, origin):
            self.unrecorded.add(asked)
        is_held = is_held or bool(player and asked.writes and self.guard.is_on and not self.guard.is_signing_in)
        if is_held and not (folder and not asked.writes):
            on_fate("held-back")
            return await self._kept(asked, _stated_answer(request, asked), is_held_back=True)
        if folder and not asked.writes and PurePosixPath(request.path).suffix:
            return Reply(404)
        if folder:
            raise NoAnswer("a folder has no backend; check the running app's address, or give --har")
        if player and (origin in self._target.har_origins or not self._files.reaches_server):
            return self._without_a_server(request, asked, player)
        if asked.writes:
            self._require_writable(origin, asked)
            on_fate("sent")
        # It goes on if the page hangs up, as it would on the server.
        task = asyncio.create_task(self._kept(asked, self._live.ask(request, raw)))
        self._asking[task] = asked
        try:
            return await asyncio.shield(task)
        except NoAnswer:
            if player:
                return self._without_a_server(request, asked, player)
            raise

    async def socket(
        self,
        request: web.Request,
        asked: Asked,
        note: Callable[[str | bytes, Fate | None], None],
        on_status: Callable[[int], None],
    ) -> web.StreamResponse:
        origin = origin_of(request)

        def is_held(data: str | bytes) -> bool:
            return self.guard.holds(Asked(SOCKET_MESSAGE, asked.address, message_text(data), "empty"), origin)

        def from_page(data: str | bytes) -> bool:
            message = Asked(SOCKET_MESSAGE, asked.address, message_text(data))
            fate: Fate | None = None
            try:
                if not is_held(data) and message.writes:
                    self._require_writable(origin, message)
                fate = "held-back" if is_held(data) else "sent"
            except NoAnswer as why:
                self.leave_unanswered(asked, why)
            note(data, fate)
            if taking:
                taking.sent(data)
            if fate == "sent" and not is_heartbeat(message.body):
                self._talks_until = time.monotonic() + PATIENCE_FOR_A_REPLY_S
            return fate == "sent"

        def from_server(data: str | bytes) -> bool:
            if time.monotonic() < self._talks_until:
                self._talks_until = time.monotonic() + PATIENCE_FOR_MORE_S
            return taking.received(data) if taking else True

        if player := self._player:
            if not (exchange := player.find(asked)):
                raise NoAnswer(f"the recording lacks this socket; {player.nearest(asked)}")
            on_status(101)
            playing = SocketPlayer(player, exchange)
            return await playing.play(request, lambda data: note(data, "held-back" if is_held(data) else None))
        if (self.folder and origin == self._origin) or not (server := await self._live.connect(request)):
            raise NoAnswer("no server took the socket")
        on_status(101)
        if not (taking := self._recorder and self._recorder.begin(asked)):
            return await relay_socket(request, server, from_page, from_server)
        exchange = taking.exchange
        exchange.status, exchange.parts, exchange.has_ended = 101, [], False
        exchange.headers = [("Sec-WebSocket-Protocol", server.protocol or "")]
        return await relay_socket(request, server, from_page, from_server, taking.closed)

    async def _kept(self, asked: Asked, answering: Awaitable[Reply], *, is_held_back: bool = False) -> Reply:
        return await (self._recorder.keep(asked, answering, is_held_back=is_held_back) if self._recorder else answering)

    def _without_a_server(self, request: web.Request, asked: Asked, player: Player) -> Reply:
        if PREFLIGHT[0] in request.headers:
            reply, doubt = answer_preflight(request, player)
            self.assumptions |= {doubt} if doubt else set()
            return reply
        advice = "; record the HAR file again with the same flow" if self._target.has_har else ""
        raise NoAnswer(f"{NOT_RECORDED}: {player.nearest(asked)}{advice}")

    def _require_writable(self, origin: str, asked: Asked) -> None:
        if self._player:
            advice = (
                "record the HAR file again"
                if self._target.has_har
                else "if the app writes other things each time, use --reset"
            )
            raise NoAnswer(f"{NOT_RECORDED}: {self._player.nearest(asked)}; {advice}")
        if not (self.guard.is_signing_in or self._target.takes_writes(origin, of_crawl=False)):
            raise NoAnswer(f"{origin} is not on this machine; give --allow-writes if it may be changed")

    def _is_the_builds(self, asked: Asked, origin: str) -> bool:
        """Two builds have pages and files of their own, and share only the backend's answers."""
        if not self._target.base or origin != self._origin or asked.writes or asked.method == SOCKET:
            return False
        return asked.purpose != "empty" or bool(PurePosixPath(asked.address.partition("?")[0]).suffix)

    def _has_own_server(self, origin: str) -> bool:
        is_the_new_build = self._target.base is not None and self._spec.side == self._target.own
        return is_the_new_build and origin == self._origin and not self.folder and self._files.reaches_server

    async def _as_this_build_answers(self, request: web.Request, asked: Asked, recorded: Reply) -> Reply:
        """A file need not have a suffix. Before any write, what the new build lacks or serves as a file is its own."""
        assert self._player
        if asked.method != "GET" or self._player.has_written:
            return recorded
        own = await self._live.ask(request, b"")
        is_lost = own.status in (404, 410) or own.status >= 500
        return own if is_lost or own.header("last-modified") or own.header("accept-ranges") else recorded


def _file(folder: Path, request: web.Request, asked: Asked) -> Reply | None:
    base_path = base_path_of(folder)
    if asked.purpose == "document" and not asked.writes and not f"{request.path}/".startswith(f"{base_path}/"):
        return Reply(302, [("Location", base_path + asked.address)])
    file = static_response(folder, request, base_path)
    if file.status != 200:
        return None
    assert isinstance(file.body, bytes)
    return Reply(200, list(file.headers.items()), file.body)


async def _stated_answer(request: web.Request, asked: Asked) -> Reply:
    """To a held-back write. With "no content", a form's page stays as it is."""
    if asked.purpose == "document":
        return Reply(204)
    return Reply(200, [("Content-Type", "application/json"), *open_to(request)], b"{}")
