"""What making and trying a cause's code needs of a page."""

import asyncio
from collections.abc import Sequence

from compatctl.backend.server import FILES_PATH
from compatctl.browser.scripts import script_call
from compatctl.trial.instruments.source_lines import lines_of_stacks
from compatctl.trial.visit import Instrument, Visit


class Before(Instrument):
    """Runs the part of the code that comes before the subject, and reads where in the subject each error came from."""

    def __init__(self, code: str) -> None:
        self._code = code

    def first_script(self, visit: Visit) -> str:
        return self._code

    async def at_end(self, visit: Visit) -> None:
        self.reading = await asyncio.to_thread(lines_of_stacks, visit.tab.log.stacks, visit.served_folders)


class Sources(Instrument):
    """Reads the text of some checks, for a cause's code."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    async def after_steps(self, visit: Visit) -> None:
        found: dict[str, list[str]] = {}
        for module in filter(None, (step.run_checks for step in visit.spec.steps)):
            texts = await visit.tab.evaluate(script_call("sources", "sourcesOf", FILES_PATH + module, self._names))
            found |= {name: [module, *parts] for name, parts in texts}
        self.reading = found
