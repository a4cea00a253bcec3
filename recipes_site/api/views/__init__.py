"""The pages: the reference, and what only an admin may set."""
