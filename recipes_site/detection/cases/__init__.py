"""Findings into cases, with their evidence in numbers and in words."""
