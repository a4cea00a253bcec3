"""A query into hits, and hits into dishes and their versions."""
