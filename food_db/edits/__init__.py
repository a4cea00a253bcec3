"""A site's own edits to the dictionary, as plain data."""
