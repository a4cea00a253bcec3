"""What niban is timed against."""
