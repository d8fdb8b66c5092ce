"""The seeded server, and the app's same-origin front."""
