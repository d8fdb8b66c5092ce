"""The subject's reports on flows that repeat cleanly, and on flows with one step broken."""
