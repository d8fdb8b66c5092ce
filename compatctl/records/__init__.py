"""The stored types and their migrations. Pure, and independent of the YAML that users write."""
