"""Normalising, oracles, verdicts, determinism, statistics and the run-to-run diff. Pure."""
