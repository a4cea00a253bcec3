"""Recipes: the stored model, file readers, import and export."""
