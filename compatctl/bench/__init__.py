"""Times the same trials by each method."""
