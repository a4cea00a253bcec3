"""What can be said against a post on its own."""
