"""Importing a file from the browser: upload, preview, confirm and watch."""
