"""Keeping the site quick under load: search processes, and limits on visitors and tokens."""
