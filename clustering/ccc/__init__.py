"""Clustering by the connected components of a partial link graph (Sarmento and others, 2009).

The scikit-learn estimator is in `estimator`, which nothing here imports.
"""

from clustering.ccc.components import Block, Components, block_links, ccc, merge_links, split_blocks
from clustering.ccc.links import LinkRule, Links

__all__ = [
    "Block",
    "Components",
    "LinkRule",
    "Links",
    "block_links",
    "ccc",
    "merge_links",
    "split_blocks",
]
