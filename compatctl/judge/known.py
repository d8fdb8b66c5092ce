"""Sets apart the differences that fail nothing: accepted, shared with another version, or of too little impact."""

from dataclasses import replace
from fnmatch import fnmatchcase

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.differences import difference
from compatctl.judge.facets.checks import is_uncaught
from compatctl.judge.impact import impact_of, is_at_least
from compatctl.plan.spec import Comparison
from compatctl.records.summary import Difference
from compatctl.values import Impact

ORACLE = "oracle"


def covers(entry: KnownDifference, cell: str, found: Difference) -> bool:
    # Format 1 gave a check's own name to the errors that it left, unless its value had fields.
    by_check = is_uncaught(found) and not entry.fingerprints and entry.difference == f"check:{found.locator}"
    is_named = entry.difference == found.name or by_check
    if not is_named or (entry.fingerprints and found.fingerprint not in entry.fingerprints):
        return False
    # What was accepted for a first visit holds for the second.
    return any(fnmatchcase(each, entry.cells) for each in {cell, cell.replace("=second-visit", "=boot")})


def is_listed(comparison: Comparison, found: Difference) -> bool:
    cell = replace(comparison.name, on_real_clock=False).cell
    return any(covers(entry, cell, found) for entry in comparison.known + comparison.earlier)


def impact_in(comparison: Comparison, found: Difference) -> Impact:
    is_for_workers = any(each.definition.workers for each in comparison.candidate.subjects)
    return impact_of(
        found, comparison.scenario, is_boot_check=bool(comparison.boot_check), is_for_workers=is_for_workers
    )


def wrong_ending(what: str) -> Difference:
    return difference(ORACLE, "ending", "right", f"{what}; no known entry excuses that")


def is_excused(comparison: Comparison, found: Difference) -> bool:
    return is_listed(comparison, found) or not is_at_least(impact_in(comparison, found), comparison.fail_on)
