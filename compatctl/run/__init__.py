"""Workers, deadlines, the journal and executors."""
