"""Detection on files, with nothing stored."""
