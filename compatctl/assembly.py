"""Joins the engine with the extension, for the commands and for Python callers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from compatctl.engine.options import Options
from compatctl.engine.progress import Progress
from compatctl.errors import require_known
from compatctl.genclass.extension import GenClass
from compatctl.genclass.flags import with_runtime
from compatctl.store.reports import Reports

if TYPE_CHECKING:
    from compatctl.engine.session import Session
    from compatctl.measure.measurement import Measurement

REPORTS = Reports(GenClass())


def open_session(flags: Mapping[str, Any], progress: Progress | None = None) -> "Session":
    from compatctl.engine.session import Session  # `report` and `diff` need none of what it imports

    options = Options.of(with_runtime(**flags))
    return Session(options, REPORTS.extension, progress or Progress())


def find_measurement(name: str, where: str) -> "Measurement":
    from compatctl.genclass.flows.judge import FLOWS
    from compatctl.measure.cost.judge import COST
    from compatctl.measure.visual.judge import VISUAL  # numpy is slow to import

    by_name = {each.name: each for each in (COST, VISUAL, FLOWS)}
    require_known(name, by_name, "measurement", where)
    return by_name[name]
