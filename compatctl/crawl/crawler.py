"""One visit of the crawl: it chooses its steps as it goes, and reports them with what each reached."""

import json
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from compatctl.backend.site.guard import forbidden_risks
from compatctl.browser.devtools.coverage import start_counting, stop_counting, take_functions
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.scripts import arguments, script_call
from compatctl.browser.tab import PageReplaced, ScriptFailed
from compatctl.crawl.actions import Action, Aim, Moment, Move, actions_at
from compatctl.crawl.atlas import Atlas, Control
from compatctl.crawl.safety import Rules, signs_in, why_left_out
from compatctl.crawl.screen import Screen, page_of, shape_of
from compatctl.crawl.sign_in import FEW_CONTROLS, note_action, note_screen
from compatctl.definitions.step import Locator, Step
from compatctl.trial.instruments.coverage import app_script
from compatctl.trial.settling import REAL_QUIET_MS
from compatctl.trial.steps import MissedStep
from compatctl.trial.visit import Instrument, Unfinished, Visit

MOST_ACTIONS = 24
"""In one flow. A form counts as one."""


class Taken(BaseModel):
    title: str = ""
    steps: list[Step] = []
    controls: list[str] = []
    page: str = ""
    reached: set[int | str] = set()
    news: int = 0
    """How much of that no earlier action had reached."""


class Walk(BaseModel):
    atlas: Atlas
    start: Taken = Taken()
    taken: list[Taken] = []
    files: dict[str, str] = {}
    is_cut: bool = False
    """Its last action went wrong, and is not among those taken."""
    has_run_out: bool = False
    """Nothing that was worth doing could be reached."""


class Crawler(Instrument):
    def __init__(
        self, atlas: dict[str, Any], seconds: float, members: Sequence[str] = (), favoured: Sequence[str] = ()
    ) -> None:
        """`members` are those that the subject patches, and `favoured` the steps whose events it listens for."""
        self._walk, self._members, self._favoured = Walk(atlas=Atlas.model_validate(atlas)), members, favoured
        self._ends_at, self._calls = time.monotonic() + seconds, 0

    def first_script(self, visit: Visit) -> str:
        assert visit.spec.site
        script, masks = Path(__file__).with_name("offers.js"), visit.spec.site.target.masks
        offers = script_call(script, "watchOffers", masks, self._members, REAL_QUIET_MS)
        return f"{visit.materials.roles_script};\n{offers}"

    async def before_load(self, visit: Visit) -> None:
        if isinstance(visit.tab, DevtoolsTab):
            await start_counting(visit.tab)

    async def after_steps(self, visit: Visit) -> None:
        self._visit = visit
        visit.settling.waits_for_nothing = partial(self._ask, "waitsForNothing")
        try:
            await self._explore()
            if isinstance(visit.tab, DevtoolsTab):
                await stop_counting(visit.tab)
        finally:
            visit.settling.waits_for_nothing = None
            self.reading = self._walk.model_dump(mode="json", exclude_defaults=True)

    async def _explore(self) -> None:
        walk, atlas = self._walk, self._walk.atlas
        moment, shown = await self._look(None)
        walk.start, appeared = await self._reached(moment.screen, shown), set[str]()
        note_screen(atlas.sign_in, moment.screen, moment.rules, is_first=True)
        while len(walk.taken) < MOST_ACTIONS and time.monotonic() < self._ends_at:
            if not (chosen := atlas.choose(shown, appeared)):
                walk.has_run_out = True
                return
            (action, wanted), before = chosen, moment
            # Until it is known to have gone well, as it has not if the page hangs.
            walk.is_cut, atlas.actions[action.key].misses = True, atlas.actions[action.key].misses + 1
            try:
                if steps := await self._perform(action, moment.rules):
                    moment, now = await self._look(action)
            except (MissedStep, PageReplaced):
                atlas.note_missed(action)
                return
            except (ScriptFailed, Unfinished):
                atlas.note_missed(action, "the page could not be read after it")
                return
            if steps and self._has_gone_wrong(action, moment):
                atlas.note_missed(action, "it leads out of the app, or signs out")
                return
            walk.is_cut, atlas.actions[action.key].misses = False, atlas.actions[action.key].misses - 1
            if not steps:
                atlas.note_missed(action)
                continue
            calls = self._visit.api.other_calls[self._calls :]
            note_action(atlas.sign_in, action, before.screen, moment.screen, calls)
            note_screen(atlas.sign_in, moment.screen, moment.rules, is_first=False)
            taken, appeared, shown = await self._reached(moment.screen, now), now.keys() - shown.keys(), now
            if taken.news or action.twin not in atlas.twins:
                taken.reached.add(action.key)
            atlas.note_taken(action, wanted, sorted(appeared), is_fruitful=taken.news > 0)
            taken.steps, taken.controls = steps, list(action.controls)
            taken.title = "a control" if moment.rules.has_a_secret(action.title) else action.title
            walk.taken.append(taken)
            walk.files |= action.files

    def _has_gone_wrong(self, action: Action, moment: Moment) -> bool:
        screen, rules = moment.screen, moment.rules
        pages = [each for each in self._visit.api.other_calls[self._calls :] if each.is_page]
        has_lost_its_way = action.twin == "goto" and any((each.status or 0) >= 400 for each in pages)
        # The next visit signs in again.
        is_signed_out = (
            rules.is_signed_in
            and any(signs_in(each, screen) for each in screen.offers if each.type == "password")
            and len(screen.offers) < FEW_CONTROLS
        )
        return rules.own_part(screen.address) is None or has_lost_its_way or is_signed_out

    async def _look(self, last: Action | None) -> tuple[Moment, dict[str, Action]]:
        visit, site, atlas = self._visit, self._visit.spec.site, self._walk.atlas
        assert site
        screen = Screen.model_validate(await self._ask("screen"))
        rules = Rules(site.side.origin, forbidden_risks(site), site.target.has_login, frozenset(visit.secrets()))
        moment = Moment(screen, rules, visit.spec.seed, last, atlas.sign_in.has_account)
        if (address := rules.own_part(screen.address)) is None:
            return moment, {}
        shown = actions_at(moment)
        atlas.learn(shown, moment.seed, self._favoured)
        is_by_link = last is None or last.key.startswith("open")
        if (
            is_by_link
            and screen.is_html
            and not (rules.has_a_secret(address) or rules.risk_of(address, is_a_link=True))
        ):
            atlas.learn_address(address, [key for key, action in shown.items() if action.controls])
        for offer in (each for each in screen.offers if each.kind != "region" and each.key not in atlas.controls):
            label = offer.kind if rules.has_a_secret(offer.label) else offer.label
            why_not = why_left_out(offer, screen, rules) or ""
            atlas.controls[offer.key] = Control(label=label, page=page_of(screen.address), why_not=why_not)
        return moment, shown

    async def _reached(self, screen: Screen, shown: dict[str, Action]) -> Taken:
        visit, atlas = self._visit, self._walk.atlas
        calls, self._calls = visit.api.other_calls[self._calls :], len(visit.api.other_calls)
        reached: set[int | str] = {shape_of(screen.address), *(each.twin for each in shown.values() if each.controls)}
        reached |= {f"{each.method} {shape_of(each.path)}" for each in calls} | {*screen.members}
        if isinstance(visit.tab, DevtoolsTab):
            functions = await take_functions(visit.tab, app_script)
            atlas.functions |= functions.known
            reached |= functions.ran
        news = len(reached - atlas.reached)
        atlas.reached |= reached
        return Taken(page=page_of(screen.address), reached=reached, news=news)

    async def _perform(self, action: Action, rules: Rules) -> list[Step]:
        """A move whose element has gone is left out."""
        steps = []
        self._visit.user.files |= action.files
        for move in action.moves:
            if step := await self._step(move, rules):
                await self._visit.user.perform([step])
                steps.append(step)
            elif not steps and all("press" in each for each in action.moves[1:]):
                break
        return steps

    async def _step(self, move: Move, rules: Rules) -> Step | None:
        keys = {}
        for name, given in move.items():
            if isinstance(given, Aim):
                where = await self._ask(
                    "describe", given.offer.number, given.at, not rules.has_a_secret(given.offer.name)
                )
                if where is None:
                    return None
                given = Locator.model_validate(where)
            keys[name] = given
        return Step.model_validate(keys)

    async def _ask(self, function: str, *values: object) -> Any:
        return json.loads(
            await self._visit.tab.evaluate(f"__compat.json(__compatOffers.{function}({arguments(*values)}))")
        )
