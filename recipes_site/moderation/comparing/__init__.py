"""Stored recipes side by side, and what their verdicts teach the verifier."""
