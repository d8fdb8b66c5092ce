"""How much a difference matters, which follows from where and how it was seen."""

from fnmatch import fnmatchcase
from typing import get_args

from compatctl.definitions.scenario import Scenario
from compatctl.judge.facets.checks import UNCAUGHT
from compatctl.programs.histories import HISTORIES
from compatctl.programs.page import WRITTEN
from compatctl.records.calls import ORDINARY, is_member
from compatctl.records.summary import Difference
from compatctl.values import Impact

GRAVEST_FIRST: tuple[Impact, ...] = get_args(Impact)
OF_A_REQUEST = ("repeats", "loses", "method", "address", "body", "headers", "referrer")
_BEFORE_ANY_CALL = ("build", "boot")


def impact_of(
    found: Difference, scenario: Scenario, *, is_boot_check: bool = False, is_for_workers: bool = False
) -> Impact:
    # What an app loses by either is a difference of its own.
    if found.name in ("check:server-globals", "error:missing-worker"):
        return "edge"
    if is_boot_check or not scenario.runs_code or (found.facet == "error" and found.locator in _BEFORE_ANY_CALL):
        return "app"
    if found.name == "error:console":  # A library may rightly complain of an odd page or call.
        return "edge"
    if found.change in OF_A_REQUEST:  # A call that the browser refuses sends none.
        return "api"
    if found.facet == "call":
        is_usual = found.key in (ORDINARY, *HISTORIES) if is_member(found.locator) else found.key != WRITTEN
        is_invalid = is_member(found.locator) and found.control.startswith("throws ")  # It may be on any line.
        return "api" if is_usual and not is_invalid else "edge"
    names = [f"check:{check}.{UNCAUGHT}" for check in found.during] or [found.name]
    edges = [*scenario.edge_checks, *(() if is_for_workers else ("condition-worker", "condition-worker.*"))]
    return "edge" if all(any(fnmatchcase(name, f"check:{each}") for each in edges) for name in names) else "api"


def is_at_least(impact: Impact, least: Impact) -> bool:
    return GRAVEST_FIRST.index(impact) <= GRAVEST_FIRST.index(least)
