"""Reads a results file of GenClass's own harness."""
