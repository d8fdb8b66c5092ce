"""Browsers, clocks, steps and observation, giving one raw record."""
