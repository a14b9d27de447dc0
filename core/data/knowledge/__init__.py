"""The user's domain knowledge."""
