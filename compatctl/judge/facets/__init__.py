"""One module for each thing that is compared. It masks what must be left out, and names what differs."""
