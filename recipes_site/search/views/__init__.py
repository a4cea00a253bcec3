"""The pages that cooks use."""
