"""How two recipes are related: copy, tweak or neither, from their content alone."""
