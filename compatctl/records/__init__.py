"""The stored types and their format versions. Pure."""
