"""Screenshots of clean pages, and the subject's reports on clean pages and on planted faults."""
