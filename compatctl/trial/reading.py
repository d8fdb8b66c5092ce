"""Reads the end of a visit: the page, the subject's own account, and what is left once the page has been left."""

import json
import time
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PageLog, ScriptFailed, Tab, ask, ask_of_subject
from compatctl.errors import first_problem
from compatctl.records.trial import COOKIE_HOURS, SESSION_COOKIE, PageError, Readiness
from compatctl.values import hash_value, host_of, storable

MOST_STORED_CHARACTERS = 1000
_PAGE_EVENTS = ("dialogs", "popups", "downloads", "loads", "leave-prompt", "sound")


async def read_page(tab: Tab, elapsed_ms: float) -> dict[str, Any]:
    await tab.reveal_closed_roots()
    page: dict[str, Any] = await ask(tab, "read", elapsed_ms)
    for violation in page.pop("violations"):
        tab.log.add(PageError.model_validate(violation))
    tab.log.limits.update(page.pop("limits"))
    return page


async def read_account(tab: Tab) -> tuple[dict[str, Any], Readiness | None, bool]:
    """What the subject replaced, its probe's report, and whether its config was read."""
    try:
        account = await ask_of_subject(tab, "account")
    except ScriptFailed as error:
        return {"loaded": True}, Readiness(state="failed", reason=f"it could not be asked: {error}"), False
    try:
        probe = None if account["probe"] is None else Readiness.model_validate(account["probe"])
    except ValidationError as error:
        probe = Readiness(state="failed", reason=f"its probe's report is not as documented, at {first_problem(error)}")
    return account["activity"], probe, account["config_read"]


async def read_storage(tab: Tab, *, with_caches: bool) -> dict[str, dict[str, str]]:
    """On the blank page, after the app's has been left."""
    storage: dict[str, dict[str, str]] = json.loads(
        await tab.finish(script_call("storage", "readStorage", with_caches))
    )
    cookies = {cookie["name"] + cookie["path"].rstrip("/"): cookie for cookie in await tab.cookies()}
    storage["cookie"] = {name: c["value"] + SESSION_COOKIE * (c["expires"] < 0) for name, c in cookies.items()}
    storage[COOKIE_HOURS] = {
        name: f"{(c['expires'] - time.time()) / 3600:.0f}" for name, c in cookies.items() if c["expires"] >= 0
    }
    return {kind: {storable(key): _short(value) for key, value in held.items()} for kind, held in storage.items()}


def page_events(log: PageLog, blank_url: str) -> dict[str, str]:
    return {kind: "; ".join(what for what in log.events[kind] if what != blank_url) for kind in _PAGE_EVENTS}


def refused_calls(log: PageLog, refused: Iterable[str]) -> list[str]:
    """The proxy knows what it refused, but of https only the host; the browser knows which requests were calls."""
    hosts = {host_of(address).removesuffix(":443") for address in refused}
    return sorted({address.partition("?")[0] for address in log.called if host_of(address) in hosts})


def _short(value: str) -> str:
    if len(value) <= MOST_STORED_CHARACTERS:
        return storable(value)
    return f"{storable(value[:MOST_STORED_CHARACTERS])}... ({len(value)} characters, {hash_value(value)[:12]})"
