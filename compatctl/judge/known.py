"""Sets apart the differences that the user has accepted."""

from dataclasses import replace
from fnmatch import fnmatchcase

from compatctl.definitions.subject import KnownDifference
from compatctl.judge.differences import difference
from compatctl.judge.facts import BREAKAGES
from compatctl.judge.oracle import what_is_wrong
from compatctl.judge.table import Facts
from compatctl.plan.plan import FIRST_RULES
from compatctl.plan.spec import Comparison
from compatctl.records.summary import Difference
from compatctl.records.trial import TrialRecord

ORACLE = "oracle"


def covers(entry: KnownDifference, cell: str, found: Difference) -> bool:
    has_its_values = not entry.fingerprints or found.fingerprint in entry.fingerprints
    # What was accepted for a first visit holds for the second.
    is_its_cell = any(fnmatchcase(each, entry.cells) for each in {cell, cell.replace("=second-visit", "=boot")})
    return entry.difference == found.name and has_its_values and is_its_cell


def with_known_apart(facts: Facts, comparison: Comparison, control: TrialRecord, subject: TrialRecord) -> Facts:
    def unknown(differences: tuple[Difference, ...]) -> tuple[Difference, ...]:
        return tuple(found for found in differences if found not in declared)

    cell, every = replace(comparison.name, on_real_clock=False).cell, facts.breakage + facts.broken_promise
    declared = dict.fromkeys(found for found in every if any(covers(entry, cell, found) for entry in comparison.known))
    if not declared:
        return facts
    # A trial that did not complete was never compared, and knowing why does not make it a pass.
    cut_short = next((d for d in declared if d.facet == "error" and d.locator in BREAKAGES.values()), None)
    is_judged = not cut_short and comparison.rules > FIRST_RULES and not what_is_wrong(comparison.scenario, control)
    wrong = what_is_wrong(comparison.scenario, subject) if is_judged else None
    ending = (difference(ORACLE, "ending", "right", f"{wrong}; no known entry excuses that"),) if wrong else ()
    return replace(
        facts,
        breakage=unknown(facts.breakage),
        broken_promise=unknown(facts.broken_promise) + ending,
        inactive=f"the known {cut_short.name} leaves nothing to compare" if cut_short else facts.inactive,
        known=tuple(declared),
    )
