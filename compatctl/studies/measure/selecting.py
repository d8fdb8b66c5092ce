"""Narrows the matrix to the pages that a measurement visits."""

from dataclasses import dataclass, replace

from compatctl.cli.options import SelectionFlags
from compatctl.errors import UsageError
from compatctl.matrix.selection import applies
from compatctl.records.plan import Row, Selection
from compatctl.run.planning import Definitions
from compatctl.studies.measure.cost.metrics import check_budgets

DEFAULT_COST_APP = "react-vite"


@dataclass(frozen=True)
class MeasuredPages(SelectionFlags):
    """Each app's primary layer, in one mode. Without `scenarios`, the page that its boot checks use."""

    label: str = ""
    only_one_app: bool = False
    judges_budgets: bool = False

    def select(self, definitions: Definitions) -> Selection:
        if self.judges_budgets:
            check_budgets(definitions.subject.definition)
        chosen = SelectionFlags.select(replace(self, boot_only=True, browser="chromium"), definitions)
        if self.modes and len(chosen.modes) > 1:
            raise UsageError("--mode takes one mode. Run the measurement once for each.")
        primary = list(chosen.boot_rows)
        if self.only_one_app:
            primary = [row for row in primary if row.app == DEFAULT_COST_APP] or primary[:1]
        rows = primary if self.scenarios is None else self._rows(definitions, primary)
        narrowed = {"preset": self.label, "rows": tuple(rows), "boot_rows": (), "modes": chosen.modes[-1:], "axes": {}}
        return chosen.model_copy(update=narrowed | {"seed_start": 1, "covers_reference": False})

    def _rows(self, definitions: Definitions, primary: list[Row]) -> list[Row]:
        names = dict.fromkeys(name.strip() for names in self.scenarios or () for name in names.split(","))
        if "all" in names:
            names = dict.fromkeys(definitions.catalog.scenarios)
        rows = [row.model_copy(update={"scenario": name}) for row in primary for name in names if name]
        rows = [row for row in rows if applies(definitions.catalog, row)]
        if not rows:
            raise UsageError(
                f"None of the scenarios {', '.join(names)} runs on the primary layer of the chosen apps. "
                "`compatctl list` shows which do."
            )
        return rows
