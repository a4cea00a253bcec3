"""Cases, the decisions that moderators make on them, and their history."""
