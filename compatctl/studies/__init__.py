"""Replay, explore, bisect, bench and measure: users of the other packages."""
