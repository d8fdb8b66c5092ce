"""Each tab's server, and what stands behind it."""
