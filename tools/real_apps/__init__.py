"""Measurements on the built-in real apps."""
