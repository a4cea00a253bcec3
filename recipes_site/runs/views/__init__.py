"""The admins' pages for runs."""
