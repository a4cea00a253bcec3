"""What the dictionary's edits need of the site: re-analysis, unknown words and CSV files."""
