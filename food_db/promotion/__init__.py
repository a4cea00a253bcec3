"""What solicits in a post: its channels, the cues around them, and the pitch that they make."""
