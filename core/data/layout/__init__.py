"""Finding the data in a grid, among titles, units and totals."""
