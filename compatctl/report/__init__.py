"""Every output format of a judged run. Pure."""
