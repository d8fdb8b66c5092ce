"""Which functions ran: the subject's, or a real app's own."""

import asyncio
from urllib.parse import urlsplit

from compatctl.backend.site.front import SCRIPTS_PATH
from compatctl.browser.devtools.coverage import Functions, start_counting, stop_counting, take_functions
from compatctl.browser.devtools.tab import DevtoolsTab
from compatctl.builders.addition import SUBJECT_SCRIPT
from compatctl.trial.instruments.source_lines import lines_at_offsets
from compatctl.trial.visit import Instrument, Visit

MOST_UNUSED = 40
_ENTRY = "entry"


def app_script(address: str) -> str | None:
    """The scripts that stand in pages share one name, since many pages have the same."""
    if not address.startswith("http"):  # Code that the app evaluates may name itself, as webpack's modules do.
        return None if address.startswith(("blob:", "data:", "about:", "chrome")) else address
    path = urlsplit(address).path
    return None if SCRIPTS_PATH in path else path if path.endswith("js") else "inline"


class Coverage(Instrument):
    async def before_load(self, visit: Visit) -> None:
        if isinstance(visit.tab, DevtoolsTab):
            await start_counting(visit.tab)

    async def at_end(self, visit: Visit) -> None:
        if not visit.spec.programs:
            await self.after_programs(visit)

    async def after_programs(self, visit: Visit) -> None:
        def subject_script(address: str) -> str | None:
            if address.endswith(f"/{SUBJECT_SCRIPT}"):
                return _ENTRY
            return address if any(address.startswith(mount.url) for mount in visit.materials.mounts) else None

        if isinstance(visit.tab, DevtoolsTab):
            functions = await take_functions(visit.tab, subject_script if visit.spec.subject else app_script)
            largest = await asyncio.to_thread(_largest_unused, functions, visit) if visit.spec.programs else []
            self.reading = {"known": sorted(functions.known), "ran": sorted(functions.ran), "unused": largest}
            await stop_counting(visit.tab)


def _largest_unused(functions: Functions, visit: Visit) -> list[list[int | str]]:
    """Each one's number, and where it was written."""
    spans = {n: span for n, span in functions.spans.items() if span[0] == _ENTRY and n not in functions.ran}
    largest = sorted(spans, key=lambda number: spans[number][1] - spans[number][2])[:MOST_UNUSED]
    lines = lines_at_offsets([spans[number][1] for number in largest], visit.served_folders)
    return [
        [number, f"{lines[spans[number][1]]} ({spans[number][2] - spans[number][1]:,} bytes)"]
        for number in largest
        if spans[number][1] in lines
    ]
