"""Masks, oracles, verdicts, known differences and the run-to-run diff. Pure."""
