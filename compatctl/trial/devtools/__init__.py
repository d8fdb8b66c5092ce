"""Chromium over its DevTools pipe.

The virtual clock needs what Playwright's pages do not offer: input while time is paused, the page's own view of its
requests, its workers' sessions, and round trips cheap enough for a hundred a trial. A hidden tab needs it too, since
Playwright keeps every page visible.
"""
