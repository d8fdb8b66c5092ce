"""Explores a real app as a person would, and turns what it did into flows."""
