"""Stands between a real app and its answers: it makes some late, and makes others fail."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from compatctl.backend.api import Api
from compatctl.backend.clock import Sent, Wire
from compatctl.backend.site.matching import place_of
from compatctl.backend.site.messages import Asked
from compatctl.backend.site.victims import RecordedCall, is_call, name_of, victim_among
from compatctl.definitions.step import INPUTS
from compatctl.plan.latencies import LEAST_GAP_MS
from compatctl.plan.network import SPELL_MS, Schedule, Turn
from compatctl.plan.spec import SiteBackend
from compatctl.values import Fault


@dataclass(frozen=True)
class Met:
    """A call as it came."""

    turn: Turn
    asked: Asked
    step: int
    fault: Fault | None


@dataclass
class _Waiting:
    turn: Turn
    steps: int
    send: Callable[[], Sent | None]


class Network:
    def __init__(self, site: SiteBackend, api: Api, recorded: Sequence[RecordedCall] | None) -> None:
        """`recorded` is None where the flow's calls are not known beforehand. Each call's first try then fails."""
        self._site, self._api, self._recorded = site, api, recorded
        self.schedule = site.schedule or Schedule()
        self._victim = victim_among(recorded or (), site, self.schedule)
        self._late = dict(self.schedule.late)
        self.met: list[Met] = []
        """But for those that came when a step's answers were no longer late."""
        self.came: dict[Turn, float] = {}
        """For each answer that waited: the step at whose end it came, or half a step less if the user waited for it."""
        self.is_on = site.schedule is not None and site.test is None
        """A suite's test turns it on once those that it depends on have run."""
        self.has_begun = False
        """The page has loaded and the user has signed in."""
        self._seen: Counter[int | str] = Counter()
        self._failed: set[int] = set()
        self._waiting: list[_Waiting] = []
        self._calm_at_ms, self._is_an_input = math.inf, False
        self.answers_due = 0
        """Those that wait for their time, and not for the user."""
        self.open_posts = 0

    @property
    def offline_step(self) -> int | None:
        if self.schedule.network != "offline" or self._site.test:
            return None
        inputs = (at for at, step in enumerate(self._site.scenario.steps, 1) if step.action in INPUTS)
        return self._victim.step if self._victim else max(inputs, default=None)

    def is_pressed_again(self, step: int) -> bool:
        """By the recording where there is one, so that the user does the same whatever the subject does."""
        if self.schedule.network != "slow":
            return step in self.schedule.pressed_again
        if self._recorded is None:
            return self.open_posts > 0
        return any(each.step == step and each.is_post for each in self._recorded)

    def meet(self, asked: Asked) -> Met | None:
        if not (self.is_on and is_call(asked, asked.purpose, self._site)):
            return None
        name = name_of(asked)
        turn = Turn(name, self._seen[name])
        if fault := self._fault_for(asked, turn):
            self._failed.add(name)
            self._api.is_disturbed = True
        self._seen.update((name, place_of(asked)))
        met = Met(turn, asked, self._api.step, fault)
        if self._api.clock.now() < self._calm_at_ms:
            self.met.append(met)
        return met

    def _fault_for(self, asked: Asked, turn: Turn) -> Fault | None:
        fault = self.schedule.fault
        if fault == "offline" and not self._site.test:  # The browser itself goes offline.
            return None
        if self._recorded is not None:
            return fault if not self._failed and self._is_the_victim(asked, turn) else None
        is_first_try = self.has_begun and turn.call not in self._failed
        return fault if is_first_try and (asked.writes or fault != "lost-commit") else None

    def _is_the_victim(self, asked: Asked, turn: Turn) -> bool:
        """A call that asks something else on each visit, as an autosave does, is known by its method and path."""
        if not self._victim:
            return False
        if any(each.turn.call == turn.call for each in self._recorded or ()):
            return turn == self._victim.turn
        return (place := place_of(asked), self._seen[place]) == self._victim.at_its_place

    async def delay(self, met: Met, wire: Wire, is_gone: Callable[[], bool]) -> None:
        """Returns when its answer is due."""
        steps, delay_ms = self._late.get(met.turn), self.schedule.delay_ms(met.turn) if self.has_begun else 0
        if self._site.test:  # A suite has no steps to wait for.
            steps, delay_ms = None, delay_ms if steps is None else SPELL_MS
        elif delay_ms and self.schedule.outlasts_its_step(met.turn):
            steps = 1
        if not (delay_ms or steps is not None) or self._api.clock.now() >= self._calm_at_ms or self._api.is_leaving:
            return
        is_due, is_post = asyncio.Event(), met.asked.method == "POST" and met.asked.writes

        def send() -> Sent | None:
            self.open_posts -= is_post
            is_due.set()
            return None if is_gone() else Sent("answer", wire)

        def admit(sent_ms: float) -> None:
            self._api.is_disturbed = True
            self.open_posts += is_post
            is_in_its_input = self._calm_at_ms == math.inf
            if steps is None:
                self._send_at(min(sent_ms + delay_ms, self._calm_at_ms), send)
            elif steps or is_in_its_input:
                # The end of this step's own input is not one of the further ones.
                self._waiting.append(_Waiting(met.turn, steps + (is_in_its_input and self._is_an_input), send))
            else:
                self.came[met.turn] = met.step
                self._send_at(self._calm_at_ms, send)

        self._api.clock.arrive(wire, admit)
        await is_due.wait()

    def begin_step(self, *, is_an_input: bool) -> None:
        self._calm_at_ms, self._is_an_input = math.inf, is_an_input

    def begin_spell(self) -> float:
        """The step's inputs are over. Gives the time by which all that is late in this step has come."""
        self._calm_at_ms = self._api.clock.now() + SPELL_MS
        for each in self._waiting:
            each.steps -= self._is_an_input
        self._release(self._calm_at_ms, [each for each in self._waiting if each.steps <= 0], self._api.step)
        return self._calm_at_ms

    def catch_up(self) -> bool:
        """All that waits for the user comes now, and no more is late in this step. Gives whether anything waited."""
        if waiting := list(self._waiting):
            is_between_steps, self._calm_at_ms = self._calm_at_ms < math.inf, self._api.clock.now()
            self._release(self._calm_at_ms, waiting, self._api.step + (0.5 if is_between_steps else -0.5))
        return bool(waiting)

    def calm(self) -> None:
        self.catch_up()
        self._calm_at_ms = -math.inf

    def _release(self, at_ms: float, due: list[_Waiting], step: float) -> None:
        """The newest first. On the real clock, far enough apart to come in that order."""
        gap_ms = min(LEAST_GAP_MS, self._api.clock.absorbs_jitter_ms)
        for nth, each in enumerate(reversed(due)):
            self._waiting.remove(each)
            self.came[each.turn] = step
            self._send_at(at_ms + nth * gap_ms, each.send)

    def _send_at(self, due_ms: float, send: Callable[[], Sent | None]) -> None:
        self.answers_due += 1
        self._api.clock.at(due_ms, partial(self._send, send))

    def _send(self, send: Callable[[], Sent | None]) -> Sent | None:
        self.answers_due -= 1
        return send()
