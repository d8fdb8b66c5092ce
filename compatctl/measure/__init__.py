"""What a subject costs a page, and how often its visual and flow reports are wrong."""
