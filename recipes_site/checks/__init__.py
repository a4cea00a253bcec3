"""Checking a few recipes against the whole site, without a run."""
