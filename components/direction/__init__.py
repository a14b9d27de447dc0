"""The parts of the Direction page, and the line on an edge's card."""
