"""Repeats a recorded trial beside its control."""
