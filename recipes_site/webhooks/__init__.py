"""Delivering events to a site's own servers."""
