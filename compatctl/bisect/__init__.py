"""Finds the release of a package that brought a difference, or that removed it."""
