"""Where snippets come from: several search engines at once, merged into one ranking."""

from clustering.snippet.sources.gathering import Gathered, Source, SourceError, gather
from clustering.snippet.sources.opensearch import OpenSearch
from clustering.snippet.sources.searxng import SearXNG

__all__ = ["Gathered", "OpenSearch", "SearXNG", "Source", "SourceError", "gather"]
