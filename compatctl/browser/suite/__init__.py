"""A user's own Playwright suite, as the driver of a trial."""
