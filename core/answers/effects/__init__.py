"""Estimating the effect of one variable on another, on rows that are independent or fall into clusters."""
