"""What the pages show beside the groups."""
