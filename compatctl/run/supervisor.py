"""Hands groups to workers and takes in their records, wherever the workers are. A lost worker is replaced."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from queue import Empty, SimpleQueue
from typing import Protocol

from compatctl.run.job import CutShort, Job, Ledger

MOST_IDLE_DEATHS = 3
SILENCE_MARGIN_S = 180
TICK_S = 0.25


class WorkerBug(Exception):
    """A worker raised an error that no trial could take the blame for."""


class Worker(Protocol):
    def send(self, line: bytes) -> None: ...
    def kill(self) -> None: ...


class Crew(Protocol):
    def hire(self, job: Job, busy: int, on_line: Callable[[bytes], None]) -> Worker | None:
        """None if there is no room beside the `busy` ones. The worker's last line starts with `exit`."""

    def dismiss(self) -> None:
        """Ends every worker."""


@dataclass
class _Post:
    worker: Worker
    groups: set[str] = field(default_factory=set)
    has_recorded: bool = False
    last_heard: float = field(default_factory=time.monotonic)


class Supervisor:
    def __init__(self, job: Job, ledger: Ledger, crew: Crew) -> None:
        self._job, self._ledger, self._crew = job, ledger, crew
        self._inbox: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self._posts: dict[int, _Post] = {}
        self._numbers = count()
        self._idle_deaths = self._most_at_once = 0

    def run(self) -> None:
        try:
            while self._posts or self._ledger.waiting:
                self._hire()
                try:
                    number, line = self._inbox.get(timeout=TICK_S)
                except Empty:
                    self._kill_the_silent()
                else:
                    self._handle(number, line)
        finally:
            self._crew.dismiss()
            self._save_last_records()

    def _hire(self) -> None:
        # A worker that has just started will take one of the waiting groups.
        while self._ledger.waiting > sum(not post.groups for post in self._posts.values()):
            number = next(self._numbers)
            worker = self._crew.hire(self._job, len(self._posts), partial(self._receive, number))
            if worker is None:
                return
            self._posts[number] = _Post(worker)
            self._most_at_once = max(self._most_at_once, len(self._posts))

    def _receive(self, number: int, line: bytes) -> None:
        self._inbox.put((number, line))

    def _kill_the_silent(self) -> None:
        longest_s = 3 * self._job.plan.selection.trial_timeout_s + SILENCE_MARGIN_S
        for post in self._posts.values():
            if time.monotonic() - post.last_heard > longest_s:
                post.worker.kill()

    def _handle(self, number: int, line: bytes) -> None:
        if (post := self._posts.get(number)) is None:
            return  # It was given up for lost, and its groups are another's now.
        post.last_heard = time.monotonic()
        word, _, payload = line.partition(b" ")
        if word == b"take":
            if assignment := self._ledger.take():
                post.groups.add(assignment.group)
            post.worker.send(assignment.model_dump_json().encode() if assignment else b"")
        elif word == b"record":
            post.has_recorded, self._idle_deaths = True, 0
            self._ledger.record(payload)
        elif word == b"finish":
            post.groups.discard(group := payload.decode().strip())
            self._ledger.finish(group)
        elif word == b"exit":
            self._bury(self._posts.pop(number), payload.decode().strip())
        else:
            raise WorkerBug(json.loads(payload))

    def _bury(self, post: _Post, cause: str) -> None:
        for group in sorted(post.groups):
            self._ledger.give_back(group)
        self._idle_deaths += not post.has_recorded and cause != "status 0"
        if self._idle_deaths >= MOST_IDLE_DEATHS * self._most_at_once:
            raise CutShort(f"workers keep ending before their first trial (the last: {cause}); is memory short?")

    def _save_last_records(self) -> None:
        with suppress(Empty):
            while True:
                number, line = self._inbox.get_nowait()
                if line.startswith(b"record "):
                    self._handle(number, line)
