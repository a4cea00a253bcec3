"""A site's edits to the dictionary: their table, their pages, and analysing again."""
