"""Runs check modules and generated programs in the page, and does for them what only the driver can."""

import json
from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import Any

from compatctl.backend.server import FILES_PATH, RUNNERS_PATH
from compatctl.browser.scripts import arguments
from compatctl.browser.tab import PageReplaced, ScriptFailed, Tab, Unsupported
from compatctl.records.calls import CallResult, Program
from compatctl.records.trial import CheckResult

# The page chooses the commands, and the subject shares the page.
_ALLOWED = ("Input.", "HeapProfiler.collectGarbage")
_LEFT = CallResult(seen={"end page": "was left"})


async def run_checks(tab: Tab, module: str, declined: Sequence[str]) -> list[CheckResult]:
    return list(map(CheckResult.model_validate, await _run(tab, "checks", FILES_PATH + module, declined)))


async def run_programs(
    tab: Tab, programs: Sequence[Program], load_again: Callable[[], Awaitable[None]]
) -> dict[str, CallResult]:
    """By each program's key."""
    results: dict[str, CallResult] = {}
    for _, of_member in groupby(programs, lambda program: program.member):
        left = list(of_member)
        while left:
            try:
                made = await _run(tab, "programs", [each.model_dump(include={"lines", "call"}) for each in left])
                done, is_spoiled = list(map(CallResult.model_validate, made)), len(made) < len(left)
            except PageReplaced:
                done, is_spoiled = [_LEFT] * len(left), True
            results |= {program.key: result for program, result in zip(left, done, strict=False)}
            left = left[len(done) :]
            if is_spoiled:
                await load_again()
    return results


async def _run(tab: Tab, runner: str, *values: object) -> Any:
    driver = f"(await import({arguments(RUNNERS_PATH + 'driver.js')}))"
    call = f"start({arguments(f'{RUNNERS_PATH}{runner}.js', values)})"
    while "commands" in (message := json.loads(await tab.evaluate(f"(async () => {driver}.{call})()"))):
        try:
            for method, *params in message["commands"]:
                if not method.startswith(_ALLOWED):
                    raise Unsupported(method)
                await tab.command(method, **dict(*params))
            call = "next(true)"
        except Unsupported:
            call = "next(false)"
    if "error" in message:
        raise ScriptFailed(message["error"])
    return message["value"]
