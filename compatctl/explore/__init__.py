"""Runs scenarios under seeded answer orders, and looks for signs of a race."""
