"""The light adviser: a small classifier that orders variables by what they are called."""
