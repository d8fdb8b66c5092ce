"""`compatctl check`: any app, with its own backend."""
