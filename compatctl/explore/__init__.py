"""Looks for an app's own races: in scenarios under seeded answer orders, and in real apps' flows with late answers."""
