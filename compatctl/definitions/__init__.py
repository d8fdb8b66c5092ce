"""The YAML that users write, as frozen types, and where it is found. Pure but for reading."""
