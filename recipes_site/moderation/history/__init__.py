"""What was decided: listed, counted and exported."""
