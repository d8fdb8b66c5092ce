"""Narrows the matrix to the pages that a measurement visits."""

from compatctl.engine.options import Options
from compatctl.engine.planning import Definitions
from compatctl.errors import UsageError
from compatctl.plan.plan import Selection
from compatctl.plan.selection import applies

DEFAULT_COST_APP = "react-vite"


def select_pages(options: Options, definitions: Definitions, *, only_one_app: bool) -> Selection:
    """Each app's primary layer, in one mode. Without `scenarios`, the page that its boot checks use."""
    catalog = definitions.catalog
    chosen = options.but(boot_only=True, browser="chromium").select(catalog, definitions.definition)
    if options.modes and len(chosen.modes) > 1:
        raise UsageError("--mode takes one mode. Run the measurement once for each.")
    rows = list(chosen.boot_rows)
    if only_one_app:
        rows = [row for row in rows if row.app == DEFAULT_COST_APP] or rows[:1]
    if options.scenarios is not None:
        names = dict.fromkeys(catalog.scenarios if "all" in options.scenarios else options.scenarios)
        rows = [
            other
            for row in rows
            for name in names
            if applies(catalog, other := row.model_copy(update={"scenario": name}))
        ]
        if not rows:
            raise UsageError(
                f"None of the scenarios {', '.join(names)} runs on the primary layer of the chosen apps. "
                "`compatctl list` shows which do."
            )
    narrowed = {"rows": tuple(rows), "boot_rows": (), "modes": chosen.modes[-1:], "axes": {}, "seed_start": 1}
    return chosen.model_copy(update=narrowed | {"covers_reference": False})


def with_flows(selection: Selection, definitions: Definitions) -> Selection:
    """After each real app's load, its written flows. A suite drives a page that cannot be weighed."""
    catalog, rows = definitions.catalog, []
    for row in selection.rows:
        flows = (name for name, each in catalog.scenarios.items() if each.definition.steps)
        others = (row.model_copy(update={"scenario": name}) for name in flows)
        is_real = catalog.apps[row.app].definition.check is not None
        rows += [row, *(each for each in others if is_real and applies(catalog, each))]
    return selection.model_copy(update={"rows": tuple(rows)})
