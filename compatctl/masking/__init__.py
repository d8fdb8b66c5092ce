"""Keeps passwords, tokens and cookies' values out of all that is stored or shown."""
