"""Mentions into meaning, for each field of a recipe."""
