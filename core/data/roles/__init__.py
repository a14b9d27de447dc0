"""Time and unit columns: proposing them, counting the periods, and putting the rows in order."""
