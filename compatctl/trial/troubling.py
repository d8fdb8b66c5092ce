"""The user's part of a bad network: going offline, pressing again, and going on while an answer is still to come."""

from collections.abc import Awaitable, Callable

from compatctl.backend.api import Api
from compatctl.backend.site.front import Site
from compatctl.browser.clock import TrialClock
from compatctl.definitions.step import INPUTS, Step
from compatctl.plan.network import SPELL_MS, is_a_press
from compatctl.plan.spec import TrialSpec
from compatctl.trial.steps import User, Watcher

PRESSES_AGAIN_MS = 80


class Troubling:
    """Takes the place of the user's watcher, and tells that one of each step in turn."""

    def __init__(
        self,
        spec: TrialSpec,
        user: User,
        clock: TrialClock,
        api: Api,
        site: Site | None,
        settle: Callable[[], Awaitable[None]],
    ) -> None:
        self._spec, self._user, self._clock, self._api, self._site, self._settle = spec, user, clock, api, site, settle
        self._watcher: Watcher = user.watcher
        self._is_offline = self._was_typing = False
        self._offline_step = site.network.offline_step if site else None
        if not site and spec.conditions.network == "offline":
            self._offline_step = max((at for at, s in enumerate(spec.steps, 1) if s.action in INPUTS), default=None)
        user.watcher = self
        if site:
            user.on_waiting = site.network.catch_up

    async def loaded(self) -> None:
        if self._site:
            await self._wait_out(self._site.network.begin_spell())

    async def before_step(self, step: Step) -> None:
        site = self._site
        if site and self._waits_for_answers(step) and site.network.catch_up():
            await self._settle()
        self._was_typing = step.type is not None
        await self._watcher.before_step(step)
        if site and self._spec.site:
            site.network.has_begun = self._api.step > self._spec.site.login_steps
            site.network.begin_step(is_an_input=step.action in INPUTS)
        if self._api.step == self._offline_step:
            self._is_offline = self._api.is_disturbed = self._api.was_offline = True
            await self._user.set_offline(True)
            if site:
                site.source.lose_writes()

    async def after_step(self, step: Step, inputs: int) -> None:
        if site := self._site:
            calm_at_ms = site.network.begin_spell()
            if is_a_press(step) and (self._spec.conditions.network == "slow" or site.network.schedule.late):
                await self._clock.sleep_until(self._clock.now() + PRESSES_AGAIN_MS)
                if site.network.is_pressed_again(self._api.step) and await self._user.press_again(step):
                    self._api.was_pressed_again = True
                    inputs += 1
            await self._wait_out(calm_at_ms)
        elif self._is_offline:
            await self._clock.sleep_until(self._clock.now() + SPELL_MS)
        await self._go_online()
        await self._watcher.after_step(step, inputs)

    async def at_rest(self) -> None:
        await self._watcher.at_rest()

    async def end(self) -> None:
        """After the last step the network is good again, so that the app may recover."""
        await self._go_online()
        if self._site:
            self._site.network.calm()

    def _waits_for_answers(self, step: Step) -> bool:
        """Leaving a page loses its open calls, and a key goes to whatever an answer has yet to bring or to focus."""
        is_blind = step.press is not None or (step.type is not None and step.into is None)
        return bool(step.goto or step.reload or step.back or step.offline) or (is_blind and not self._was_typing)

    async def _wait_out(self, calm_at_ms: float) -> None:
        """In virtual time every step takes as long on any network, so that what goes by the clock stays alike."""
        if self._spec.clock == "virtual" or self._is_offline:
            await self._clock.sleep_until(calm_at_ms)

    async def _go_online(self) -> None:
        if self._is_offline:
            self._is_offline = False
            await self._user.set_offline(False)
            await self._clock.acted()
