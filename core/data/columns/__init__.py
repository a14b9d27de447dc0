"""Reading each column's cells as numbers, dates or levels, and giving it a kind."""
