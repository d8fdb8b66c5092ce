"""Tells a run's real apps, which have flows, from its scripted ones, which have scenarios."""

from collections.abc import Sequence

from compatctl.records.summary import Cell, RealApp, Summary


def real_app(summary: Summary, name: str) -> RealApp | None:
    return next((app for app in summary.real_apps if app.name == name), None)


def is_real(summary: Summary, name: str) -> bool:
    """The check of an earlier release lists no real app, though it had one."""
    return bool(summary.check or real_app(summary, name))


def has_real_apps(summary: Summary) -> bool:
    return bool(summary.check or summary.real_apps)


def has_only_real_apps(summary: Summary) -> bool:
    apps = {cell.app for cell in summary.cells} | {result.app for result in summary.boot}
    return has_real_apps(summary) and all(is_real(summary, app) for app in apps)


def real_part(summary: Summary) -> Summary:
    return _part(summary, real=True)


def scripted_part(summary: Summary) -> Summary:
    return _part(summary, real=False)


def _part(summary: Summary, *, real: bool) -> Summary:
    cells = tuple(cell for cell in summary.cells if is_real(summary, cell.app) == real)
    boot = tuple(result for result in summary.boot if is_real(summary, result.app) == real)
    return summary.model_copy(update={"cells": cells, "boot": boot})


def noun_for(summary: Summary, cells: Sequence[Cell]) -> str:
    """A real app's cell is called a flow, as long as no flow has several."""
    are_flows = all(is_real(summary, cell.app) for cell in cells) and len({c.scenario for c in cells}) == len(cells)
    return "flow" if are_flows else "cell"


def where_flags_go(summary: Summary) -> str:
    """Follows advice that names a flag of `check`."""
    return "" if summary.check else " With compatctl run, such a flag is a key under check in the app's app.yaml."
