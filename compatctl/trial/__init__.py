"""Runs one trial spec, and gives one raw record."""
