"""Findings and decisions in, cases and folds out. Nothing here touches the database."""
