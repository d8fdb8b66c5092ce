"""The two drivers and the two clocks."""
