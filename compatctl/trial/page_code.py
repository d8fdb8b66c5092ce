"""Runs check modules and generated programs in the page, and does for them what only the driver can."""

import json
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from compatctl.backend.server import FILES_PATH, RUNNERS_PATH
from compatctl.browser.scripts import arguments
from compatctl.browser.tab import PageReplaced, ScriptFailed, Tab, Unsupported
from compatctl.records.calls import CallResult, Program
from compatctl.records.trial import CheckResult
from compatctl.trial.blame import Batch, Results, with_the_blame_placed

# The page chooses the commands, and the subject shares the page.
_ALLOWED = ("Input.", "HeapProfiler.collectGarbage", "Performance.getMetrics")
Load = Callable[[], Awaitable[None]]
_LEFT = CallResult(seen={"end page": "was left"})


async def run_checks(tab: Tab, module: str, declined: Sequence[str]) -> list[CheckResult]:
    return list(map(CheckResult.model_validate, await _run(tab, "checks", FILES_PATH + module, declined)))


async def run_programs(tab: Tab, programs: Sequence[Program], load_again: Load, load_empty: Load) -> Results:
    results: Results = {}
    for _, of_member in groupby((each for each in programs if not each.history), lambda program: program.member):
        left = list(of_member)
        while left:
            done, is_spoiled = await _one_by_one(tab, left)
            results, left = results | done, left[len(done) :]
            if is_spoiled:
                await load_again()
    for history in dict.fromkeys(each.history for each in programs if each.history):
        own = [each for each in programs if each.history == history]
        results |= await with_the_blame_placed(partial(_together, tab, load_empty), own)
    return results


async def _one_by_one(tab: Tab, programs: Sequence[Program]) -> tuple[Results, bool]:
    """Also whether they have spoiled the page."""
    try:
        results = (await _batch(tab, programs)).results
    except PageReplaced:
        return {each.key: _LEFT for each in programs}, True
    return results, len(results) < len(programs)


async def _together(tab: Tab, load_empty: Load, programs: Sequence[Program], ignored: Sequence[str]) -> Batch:
    await load_empty()
    try:
        return await _batch(tab, programs, ignored)
    except PageReplaced:
        return Batch({programs[0].key: _LEFT}, programs[0])


async def _batch(tab: Tab, programs: Sequence[Program], ignored: Sequence[str] | None = None) -> Batch:
    sent = [each.model_dump(include={"lines", "call"}) for each in programs]
    made = await _run(tab, "programs", sent, ignored)
    done = zip(programs, made["results"], strict=False)
    results = {program.key: CallResult.model_validate(result) for program, result in done}
    return Batch(results, None if made["suspect"] is None else programs[made["suspect"]], made["raised"])


async def _run(tab: Tab, runner: str, *values: object) -> Any:
    driver = f"(await import({arguments(RUNNERS_PATH + 'driver.js')}))"
    call = f"start({arguments(f'{RUNNERS_PATH}{runner}.js', values)})"
    while "commands" in (message := json.loads(await tab.evaluate(f"(async () => {driver}.{call})()"))):
        try:
            answer = None
            for method, *params in message["commands"]:
                if not method.startswith(_ALLOWED):
                    raise Unsupported(method)
                answer = await tab.command(method, **dict(*params))
            call = f"next({json.dumps(answer or {})})"
        except Unsupported:
            call = "next(null)"
    if "error" in message:
        raise ScriptFailed(message["error"])
    return message["value"]
