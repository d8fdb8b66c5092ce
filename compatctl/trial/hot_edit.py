"""Edits a source file while its page is open, undoes the edit, and tells what that did to the subject."""

from collections.abc import Awaitable, Callable
from functools import partial

from compatctl.backend.dev_server import DevServer
from compatctl.browser.clock import TrialClock
from compatctl.browser.tab import Tab, ask, ask_of_subject
from compatctl.definitions.app import HOT_EDITED_TAG
from compatctl.records.trial import CheckResult
from compatctl.trial.steps import MissedStep

MARK = "data-hot-edit"
EDIT_TIMEOUT_MS = 20_000


async def try_hot_edit(
    server: DevServer, file: str, tab: Tab, clock: TrialClock, settle: Callable[[], Awaitable[None]]
) -> CheckResult:
    async def await_page(selector: str, what: str) -> None:
        if not await clock.poll(partial(ask, tab, "exists", selector), EDIT_TIMEOUT_MS):
            raise MissedStep(f"{what} of {file} did not reach the page in {EDIT_TIMEOUT_MS // 1000} s")
        await settle()

    await settle()
    await ask_of_subject(tab, "beforeEdit")
    with server.edited(file, HOT_EDITED_TAG, f"{HOT_EDITED_TAG} {MARK}"):
        await await_page(f"[{MARK}]", "a hot edit")
    await await_page(f"body:has(h1):not(:has([{MARK}]))", "the undoing of a hot edit")
    return CheckResult(name="hot-edit", value=await ask_of_subject(tab, "sinceEdit"))
