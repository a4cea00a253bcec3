"""A re-clustering as a stored job: its tasks, progress, results and publication."""
