"""Checks of a GenClass model folder."""
