"""A real app's flow as a Playwright test: plain steps, and a HAR file in place of the backend."""
