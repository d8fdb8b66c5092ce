"""Chooses a flow's steps as it goes, and reports them."""

import json
from collections.abc import Sequence
from typing import Any

from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PageReplaced
from compatctl.definitions.step import Locator, Step
from compatctl.trial.crawling import Crawl, Offer
from compatctl.trial.steps import MissedStep
from compatctl.trial.visit import Instrument, Visit

MOST_ACTIONS = 10
"""A form counts as one."""
MOST_KNOWN_IN_A_ROW = 4
SHARE_OF_TIMEOUT = 0.4
LETTER_MS = 10


class Crawler(Instrument):
    def __init__(self, earlier: Sequence[str]) -> None:
        self._earlier = earlier

    async def after_steps(self, visit: Visit) -> None:
        site, crawl, steps = visit.backend.site, Crawl(visit.spec.seed, self._earlier), list[Step]()
        assert site
        site.holds_back_deletes, known_in_a_row, is_new = True, 0, False
        for _ in range(MOST_ACTIONS):
            if visit.seconds_running > SHARE_OF_TIMEOUT * visit.spec.timeout_s or known_in_a_row >= MOST_KNOWN_IN_A_ROW:
                break
            try:
                action, was_new = await self._choose(visit, crawl)
                await visit.user.perform(action)
                origin = await visit.tab.observe("location.origin")
            except (MissedStep, PageReplaced):
                break
            if not action or origin != site.origin or any(each.startswith("DELETE ") for each in site.unanswered):
                break
            steps += action
            known_in_a_row, is_new = 0 if was_new else known_in_a_row + 1, is_new or was_new
        self.reading = {
            "steps": [step.model_dump(exclude_defaults=True) for step in steps] if is_new else [],
            "taken": list(crawl.taken),
            "seen": sorted(crawl.seen),
        }

    async def _choose(self, visit: Visit, crawl: Crawl) -> tuple[list[Step], bool]:
        offers = [Offer.model_validate(each) for each in await _ask(visit, "offers")]
        for chosen in crawl.ranked(offers):
            places = {index: await _ask(visit, "describe", index) for index in crawl.together(offers[chosen], offers)}
            if places[chosen]:
                reached = [(offers[index], Locator.model_validate(where)) for index, where in places.items() if where]
                steps = [_step(crawl, offer, where) for offer, where in reached]
                is_new = any([crawl.take(offer) for offer, _ in reached])  # noqa: C419
                last = reached[-1][0]
                if last.kind == "field" and last.type not in ("textarea", "div"):
                    steps.append(Step(press="Enter"))
                return steps, is_new
            crawl.take(offers[chosen])
        return [], False


def _step(crawl: Crawl, offer: Offer, where: Locator) -> Step:
    if offer.kind == "field":
        return Step(type=crawl.text_for(offer), into=where, every_ms=LETTER_MS)
    return Step(select=offer.choices[0], into=where) if offer.kind == "list" else Step(click=where)


async def _ask(visit: Visit, function: str, *values: object) -> Any:
    return json.loads(await visit.tab.observe(f"__compatObserver.json({script_call('offers', function, *values)})"))
