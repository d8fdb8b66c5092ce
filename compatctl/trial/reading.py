"""Reads the end of a visit: the page, the subject's own account, and what is left once the page has been left."""

import json
import time
from collections.abc import Collection, Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import ValidationError

from compatctl.backend.bodies import parse_body
from compatctl.backend.server import Backend, is_collector_call
from compatctl.backend.site.messages import body_text
from compatctl.backend.site.writes import is_write
from compatctl.browser.scripts import script_call
from compatctl.browser.tab import PageLog, ScriptFailed, Tab, ask_of_subject
from compatctl.errors import first_problem
from compatctl.records.trial import COOKIE_HOURS, SESSION_COOKIE, ApiCall, Readiness
from compatctl.values import hash_value, host_of, storable

MOST_STORED_CHARACTERS = 20_000
Account = tuple[dict[str, Any], Readiness | None, bool]
"""What the subject replaced, its probe's report, and whether its config was read."""
_PAGE_EVENTS = ("dialogs", "popups", "downloads", "loads", "leave-prompt", "sound")


async def read_account(tab: Tab) -> Account:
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


def refused_calls(log: PageLog, refused: Iterable[str], blocked: Collection[str]) -> list[str]:
    """The proxy knows what it refused, but of https only the host; the browser knows which requests were calls."""
    hosts = {host_of(address).removesuffix(":443").removesuffix(":80") for address in refused}
    hosts = {
        host
        for host in hosts
        if not any(f".{host}".endswith(f".{each}") or host.startswith(f"{each}:") for each in blocked)
    }
    return sorted({address.partition("?")[0] for address in log.called if host_of(address) in hosts})


def calls_of_service_worker(log: PageLog, backend: Backend) -> Iterator[ApiCall]:
    """A checked app's worker may answer in its backend's place, and then no server sees the call."""
    for method, address, body in log.worker_calls if backend.site else ():
        url = urlsplit(address)
        if backend.site and not is_collector_call(backend.collector_path, url.path):
            call = ApiCall(
                method=method,
                path=url.path,
                query=tuple(parse_qsl(url.query, keep_blank_values=True)),
                body=parse_body(storable(body).encode(), _multipart_type(body)),
                writes=is_write(method, url.query and f"?{url.query}", body_text(storable(body).encode(), "")),
                status=200,
            )
            yield backend.site.described(call, f"{url.scheme}://{url.netloc}")


def _multipart_type(body: str) -> str:
    return f"multipart/form-data; boundary={body.split()[0][2:]}" if body.startswith("--") else ""


def _short(value: str) -> str:
    if len(value) <= MOST_STORED_CHARACTERS:
        return storable(value)
    return f"{len(value)} characters with sha256 {hash_value(value)}"
