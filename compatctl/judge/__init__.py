"""Keys, the comparer, verdicts, causes, known differences and the run-to-run diff. Pure."""
