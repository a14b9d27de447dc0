"""Answers on series and panels: effects over time, changes that began at a date, and what-ifs that run forward."""
