"""Generates small programs that call what a subject has patched, and shrinks those that differ."""
