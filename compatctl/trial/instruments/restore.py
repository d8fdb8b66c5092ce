"""Puts native members back once the subject has started, to see which differences then end."""

import json
from collections.abc import Sequence

from compatctl.browser.scripts import arguments, script_call
from compatctl.trial.visit import Instrument, Visit


class Restore(Instrument):
    def __init__(self, members: Sequence[str], skipped_checks: Sequence[str]) -> None:
        self._members, self._skipped_checks = members, skipped_checks

    def first_script(self, visit: Visit) -> str:
        return script_call("restore", "keepNatives")

    async def before_load(self, visit: Visit) -> None:
        visit.user.declined_checks += self._skipped_checks

    async def before_steps(self, visit: Visit) -> None:
        patched = json.loads(await visit.tab.evaluate(f"__compat.json(__compatRestore({arguments(self._members)}))"))
        self.reading = self.reading or {"patched": patched}
