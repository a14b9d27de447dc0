"""Tokens and money: prices, estimates, budgets and what was used."""
