"""Judges a results file of GenClass's own harness by our verdict table, as far as its fields allow."""

from compatctl.records.summary import Summary

HARNESS = "GenClass's own harness"
FALSE_ACTION_TARGETS = "GenClass's targets per decision are at most 0.1% in guard and 0.5% in heal."


def is_from_upstream(summary: Summary) -> bool:
    return summary.harness.startswith(HARNESS)
