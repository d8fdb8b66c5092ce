"""Chromium over its DevTools pipe: the driver of every judged Chromium trial, on either clock.

The virtual clock needs what Playwright's pages do not offer: input while time is paused, the page's own view of its
requests, its workers' sessions, and round trips cheap enough for a hundred a trial.
"""
