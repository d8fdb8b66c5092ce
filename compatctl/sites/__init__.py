"""Real apps on this machine: finding, installing and starting them, and keeping what was recorded."""
