"""Regressions that predict: a generalised linear model that chooses its own terms, and a smoother of one input."""
