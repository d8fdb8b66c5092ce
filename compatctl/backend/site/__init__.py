"""A checked app and its own backend: live, recorded or replayed."""
