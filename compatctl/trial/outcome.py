"""Gathers what a visit showed, as the fields of its record."""

import copy
from contextlib import suppress
from typing import Any

from compatctl.backend.api import MOST_CALLS
from compatctl.backend.clock import SOCKET_MESSAGE
from compatctl.backend.server import BLANK_PATH
from compatctl.browser.devtools.connection import CommandFailed
from compatctl.browser.tab import (
    PageReplaced,
    ask,
)
from compatctl.records.calls import CallResult
from compatctl.records.trial import CONSOLE_FLOOD, PageError
from compatctl.trial.gestures import try_gestures
from compatctl.trial.observing import ENDING
from compatctl.trial.pictures import take_picture
from compatctl.trial.reading import (
    calls_of_service_worker,
    page_events,
    read_account,
    refused_calls,
)
from compatctl.trial.visit import Visit

MOST_LINES_PER_S = 150
# A page's policy may forbid it, and a pop-up may have taken the focus.
_READ_CLIPBOARD = '(async () => navigator.clipboard.readText())().catch(() => "it cannot be read")'


class Outcome:
    def __init__(self, visit: Visit, *, photographs: bool) -> None:
        self._visit, self._photographs = visit, photographs
        visit.observing.takes_pictures = bool(visit.spec.site) and photographs
        self.read: dict[str, Any] = {}
        """By the record's field. Empty until the page has been read."""
        self.page: dict[str, str] = {}
        self.calls: dict[str, CallResult] = {}

    def fields(self) -> dict[str, Any]:
        """Those of the trial's record that the visit knows."""
        visit = self._visit
        counts = {"collector_hits": visit.backend.collector_hits, "workers": visit.tab.log.workers}
        log, api = visit.tab.log, visit.api
        limits = {
            *log.limits,
            *[f"{MOST_CALLS} calls"] * api.is_flooded,
            *[CONSOLE_FLOOD] * (log.lines > MOST_LINES_PER_S * visit.spec.timeout_s and not self.read),
        }
        missing = (f"the build has no {path}" for path in sorted(visit.backend.missing_workers))
        return {
            "page": (self.page and self.page | page_events(log, visit.origin + BLANK_PATH)) or None,
            "is_first_visit": visit.spec.visit == "first",
            "is_partial": visit.spec.is_partial,
            "elements": visit.observing.elements,
            "steps": visit.observing.steps,
            "other_calls": [*api.other_calls, *calls_of_service_worker(log, visit.backend)],
            "unanswered": visit.backend.site.source.unanswered if visit.backend.site else (),
            "assumptions": sorted(visit.backend.site.source.assumptions) if visit.backend.site else (),
            "secrets": visit.secrets(),
            "refused_by_cors": sorted(log.refused_by_cors),
            "uncompared_requests": max(
                0, visit.backend.requests - sum(c.method != SOCKET_MESSAGE for c in (*api.requests(), *api.other_calls))
            ),
            "refused_calls": refused_calls(
                log, visit.backend.refused, visit.spec.site.target.blocked if visit.spec.site else ()
            ),
            "limits": sorted(limits),
            "slip_ms": round(visit.slip_ms, 1),
            "browser": visit.tab.browser,
            "origin": visit.origin,
            "server": visit.api.world.state,
            "requests": visit.api.requests(),
            "schedule": visit.api.schedule(),
            "errors": [*log.errors, *(PageError(kind="missing-worker", message=each) for each in missing)],
            "checks": visit.user.checks,
            "programs": visit.spec.programs if visit.spec.subject else (),
            "calls": self.calls,
            "refused": visit.backend.refused,
            "conditions_unmet": visit.unmet,
            "was_offline": api.was_offline,
            "was_pressed_again": api.was_pressed_again,
            "activity": self.read.get("activity", {}) | counts,
            "measured": {name: each.reading for name, each in visit.instruments.items() if each.reading is not None},
        } | {name: value for name, value in self.read.items() if name != "activity"}

    async def read_page(self, *, is_complete: bool) -> None:
        """Also after a visit that did not finish, while the page still answers."""
        visit = self._visit
        spec, observing = visit.spec, visit.observing
        await visit.tab.reveal_closed_roots()
        page = await ask(visit.tab, "readEnding", visit.clock.now() - (visit.api.origin_ms or 0))
        await observing.end_step(ENDING, "text" if spec.backend.kind == "recording" else "last", inputs=None)
        if page["screens"].pop("is_cut"):
            visit.tab.log.limits.add("changes of the screen")
        # A flow may end on a picture or on JSON, where no library runs.
        activity, probe, config_read = (
            visit.last_account if not observing.is_html and visit.last_account else await read_account(visit.tab)
        )
        activity |= {"loaded": activity["loaded"] or page["script_loaded"], "overlay": page["overlay"]}
        self.page |= observing.steps[-1].page
        self.read = {name: page[name] for name in ("outside_root", "screen", "screens")}
        self.read |= {"activity": activity, "probe": probe, "server": copy.deepcopy(visit.api.world.state)}
        if spec.conditions.hidden and not page["hidden"]:
            visit.unmet.append("the tab did not stay hidden")
        if spec.conditions.slow_bodies_ms and not visit.api.slowed_bodies:
            visit.unmet.append("no answer had a body to slow")
        # A subject may keep a call from being made at all, which is then a difference.
        if spec.conditions.network and spec.name.is_control and not (visit.api.is_disturbed or spec.is_partial):
            visit.unmet.append("the bad network met no call to disturb")
        config_held = probe.config_held if probe and probe.config_held is not None else config_read
        if spec.subject and spec.subject.config_varied and not config_held:
            visit.unmet.append("the subject did not take the axis's config")
        if spec.reads_server_html:
            html = (visit.backend.document or b"").decode(errors="replace")
            self.read["server_rendered"] = await ask(visit.tab, "rendersRoot", html)
        if (self._photographs and not spec.site) or spec.visit == "first":
            with suppress(PageReplaced, CommandFailed):
                await ask(visit.tab, "hideCaret")
                self.read["screenshot"] = await take_picture(visit.tab, visit.secrets(), is_small=False)
        if visit.compares_clipboard and spec.driver == "devtools" and is_complete:
            self.page["clipboard"] = await visit.tab.finish(_READ_CLIPBOARD)
        if spec.visit == "first" and spec.driver == "devtools" and is_complete:
            self.page |= await try_gestures(visit.tab, visit.clock)
            if spec.site:  # What they ask for must be the same when it is recorded and replayed.
                await visit.settle()
        for instrument in visit.instruments.values():
            await instrument.at_end(visit)
