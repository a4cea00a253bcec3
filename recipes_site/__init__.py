"""The Django site and its command line."""
