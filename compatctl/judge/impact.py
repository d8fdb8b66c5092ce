"""How much a difference matters, which follows from where and how it was seen."""

from fnmatch import fnmatchcase
from typing import get_args

from compatctl.definitions.scenario import Scenario
from compatctl.programs.generate import GESTURE
from compatctl.records.calls import ORDINARY
from compatctl.records.summary import Difference
from compatctl.values import Impact

GRAVEST_FIRST: tuple[Impact, ...] = get_args(Impact)
_BEFORE_ANY_CALL = ("build", "boot")


def impact_of(found: Difference, scenario: Scenario, *, is_boot_check: bool = False) -> Impact:
    if is_boot_check or not scenario.runs_code or (found.facet == "error" and found.locator in _BEFORE_ANY_CALL):
        return "app"
    if found.facet == "call":
        return "api" if found.key == ORDINARY or found.locator.startswith(GESTURE) else "edge"
    check = found.name.removeprefix("check:")
    return (
        "edge" if found.facet == "check" and any(fnmatchcase(check, each) for each in scenario.edge_checks) else "api"
    )


def is_at_least(impact: Impact, least: Impact) -> bool:
    return GRAVEST_FIRST.index(impact) <= GRAVEST_FIRST.index(least)
