"""What a subject adds to the bytes, time and memory of a page."""
