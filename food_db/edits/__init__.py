"""A site's own edits to the dictionary.

`edit`, `merging`, `revising`, `impact` and `table` need no Django. The rest is a Django app.
"""
