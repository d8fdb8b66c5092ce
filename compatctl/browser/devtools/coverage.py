"""Which of a page's functions have run, by V8's own counters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from compatctl.browser.devtools.tab import DevtoolsTab


@dataclass
class Functions:
    """Each as a number that is the same in every visit. V8 tells of a function once the one around it has run."""

    known: set[int] = field(default_factory=set)
    ran: set[int] = field(default_factory=set)
    spans: dict[int, tuple[str, int, int]] = field(default_factory=dict)
    """Of those that did not run: the script's name, and where in it each starts and ends."""


async def start_counting(tab: DevtoolsTab) -> None:
    await tab.send("Profiler.enable")
    await tab.send("Profiler.startPreciseCoverage", callCount=False, detailed=False)


async def stop_counting(tab: DevtoolsTab) -> None:
    await tab.send("Profiler.disable")


async def take_functions(tab: DevtoolsTab, name_of: Callable[[str], str | None]) -> Functions:
    """Those that V8 has not told of as run. `name_of` gives a script's lasting name, or None to leave it out."""
    return functions_in((await tab.send("Profiler.takePreciseCoverage"))["result"], name_of)


def functions_in(scripts: Iterable[dict[str, Any]], name_of: Callable[[str], str | None]) -> Functions:
    found = Functions()
    for script in scripts:
        if script["url"] and (name := name_of(script["url"])) is not None:
            start = crc32(name.encode()) << 20
            for function in script["functions"]:
                whole = function["ranges"][0]
                found.known.add(number := start ^ (whole["startOffset"] * 31 + whole["endOffset"]))
                if whole["count"]:
                    found.ran.add(number)
                else:
                    found.spans[number] = name, whole["startOffset"], whole["endOffset"]
    return found
