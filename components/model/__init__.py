"""Choosing a language model, agreeing to use it, and reading its calls."""
