"""Erasing an author, with everything derived from their recipes."""
