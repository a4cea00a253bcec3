import pytest


@pytest.fixture
def add_indexer(monkeypatch):
    """add_indexer(store=…, remove=…) puts one more after the site's own."""
    from recipes_site.recipes import indexers

    def add_indexer(remove=lambda _: None, **functions):
        monkeypatch.setattr(indexers, "ADDED", indexers.Indexer(remove, **functions), raising=False)
        monkeypatch.setattr(
            indexers, "INDEXERS", (*indexers.INDEXERS, f"{indexers.__name__}.ADDED")
        )

    return add_indexer


@pytest.fixture
def saves(add_indexer):
    """What each batch that is saved, or analysed again, tells the indexers."""
    written = []
    add_indexer(store=lambda batch, _: written.append(batch))
    return written
