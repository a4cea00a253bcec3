"""A recipe that a database spreads over several rows, or several tables, becomes one row."""
