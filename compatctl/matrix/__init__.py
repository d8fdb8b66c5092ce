"""Definitions as frozen types, selection, the plan and its shards. Pure."""
