"""The food dictionary, and the analyzer that turns text into its concepts."""
