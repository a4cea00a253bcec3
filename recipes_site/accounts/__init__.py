"""Logins and what each role may do."""
