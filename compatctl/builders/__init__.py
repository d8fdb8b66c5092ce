"""Resolving and packing subjects, staging, local and container builds, and the cache."""
