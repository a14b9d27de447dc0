"""A graph on the canvas, with its verdict and the decisions on its edges."""
