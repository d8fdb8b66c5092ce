"""The session, and the workers that run its trials."""
