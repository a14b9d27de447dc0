"""Which model a user has chosen, may choose, and has agreed to use."""
