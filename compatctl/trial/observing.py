"""Notes what the page holds after each step."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Literal

from compatctl.backend.api import Api
from compatctl.browser.devtools.connection import CommandFailed
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.browser.tab import PageReplaced, Tab, ask
from compatctl.records.page import Element, Observation, Storage
from compatctl.records.trial import PageError
from compatctl.trial.pictures import take_picture
from compatctl.values import hash_value

MOST_ELEMENTS = 20_000
LOADING, ENDING = "loading the page", "the last step"
FOR_AN_INPUT_MS, FOR_A_LOAD_MS, SHARE_OF_THE_TIME = 20, 1500, 0.05
Reading = Literal["text", "step", "last"]


class Observing:
    def __init__(self, tab: Tab, api: Api, secrets: Callable[[], Collection[str]]) -> None:
        self._tab, self._api, self._secrets = tab, api, secrets
        self.takes_pictures = False
        self.steps: list[Observation] = []
        self.is_html = True
        """Whether the page that was last read is one that a library runs in."""
        self._elements: dict[str, tuple[int, Element]] = {}
        self._numbers: dict[str, list[int]] = {}
        """By document: the trial's number for each that the page has given out."""
        self._storage: Storage | None = None
        self._picture = ""
        self._since: tuple[float, float, int] | None = None
        """The CPU time, the clock's time and the loads when the step began."""

    @property
    def elements(self) -> list[Element]:
        return [element for _, element in self._elements.values()]

    async def begin_step(self) -> None:
        if isinstance(self._tab, DevtoolsTab):
            self._since = await self._tab.cpu_ms(), self._api.clock.now(), len(self._tab.log.events["loads"])

    async def end_step(self, after: str, reading: Reading | None, *, inputs: int | None = 0, quiet_ms: int = 0) -> None:
        """`inputs` is None for a step that computes on purpose. The page is read if it has been quiet for so long."""
        fields = await self._cost(inputs)
        if reading and (seen := await ask(self._tab, "look", reading, quiet_ms)):
            if reading != "last" and not seen["is_loaded"]:
                raise PageReplaced("the page is loading")
            fields |= self._taken(seen) | await self._pictured()
            self._since = None
        counts = {"errors": len(self._tab.log.errors), "calls": len(self._api.calls) + len(self._api.other_calls)}
        self.steps.append(Observation.model_validate({"after": after} | fields | counts))
        if self._since is None:
            await self.begin_step()

    def skip(self, after: str) -> None:
        """A step that was not taken keeps its place, so that the endings are still compared."""
        counts = {"errors": len(self._tab.log.errors), "calls": len(self._api.calls) + len(self._api.other_calls)}
        self.steps.append(Observation.model_validate({"after": after} | counts))

    async def _cost(self, inputs: int | None) -> dict[str, Any]:
        before = self._since
        await self.begin_step()
        if before is None or self._since is None or inputs is None:
            return {}
        cpu_ms, length_ms, loads = (now - was for was, now in zip(before, self._since, strict=True))
        allowance_ms = FOR_AN_INPUT_MS * inputs + FOR_A_LOAD_MS * loads + SHARE_OF_THE_TIME * length_ms
        # Another page may have another process, whose time says nothing of this one's.
        return {"cpu_ms": round(cpu_ms), "cpu_allowance_ms": round(allowance_ms)} if cpu_ms >= 0 else {}

    def _taken(self, seen: dict[str, Any]) -> dict[str, Any]:
        self.is_html = seen["is_html"]
        for violation in seen["violations"]:
            self._tab.log.add(PageError.model_validate(violation), violation["stack"])
        fields = {
            "quiet_ms": seen["quiet_ms"],
            "page": seen["page"],
            "text": hash_value(re.sub(r"\d+", "", seen["text"])),
        }
        if not (elements := seen.get("elements")):
            return fields
        if elements["is_cut"]:
            self._tab.log.limits.add(f"{MOST_ELEMENTS} elements")
        numbers = self._numbers.setdefault(seen["document_id"], [])
        for fresh in elements["fresh"]:
            fresh["children"] = [each if isinstance(each, str) else numbers[each] for each in fresh["children"]]
            if (key := str(fresh)) not in self._elements:
                self._elements[key] = len(self._elements), Element.model_validate(fresh)
            numbers.append(self._elements[key][0])
        storage, self._storage = None if seen["storage"] == self._storage else seen["storage"], seen["storage"]
        document = numbers[elements["top"]]
        return fields | {"document": document, "is_fully_styled": elements["is_fully_styled"], "storage": storage}

    async def _pictured(self) -> dict[str, str]:
        before = self._picture
        with suppress(PageReplaced, CommandFailed):
            if self.takes_pictures:
                self._picture = await take_picture(self._tab, self._secrets(), is_small=True)
        return {"picture": self._picture} if self._picture != before else {}
