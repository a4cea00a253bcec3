"""Labelled, overlapping, hierarchical clusters of search results (Ferragina and Gulli's SnakeT)."""

from clustering.snippet.knowledge import AnchorTexts, CategoryRanks
from clustering.snippet.languages import LANGUAGES
from clustering.snippet.model import Snippet, Topic
from clustering.snippet.text import Tokenizer
from clustering.snippet.topics import cluster_snippets

__all__ = [
    "LANGUAGES",
    "AnchorTexts",
    "CategoryRanks",
    "Snippet",
    "Tokenizer",
    "Topic",
    "cluster_snippets",
]
