"""Whether a recipe should be hidden: what its close cluster, its author and the times say."""
