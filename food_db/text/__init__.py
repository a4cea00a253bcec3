"""Text into mentions: normalised characters, then tokens, then dictionary matches."""
