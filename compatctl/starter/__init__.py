"""What `compatctl init` writes."""
