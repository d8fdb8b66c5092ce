"""A run's folder: its plan, its journal and its reports."""
