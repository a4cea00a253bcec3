import pytest

from recipes_site.recipes.readers import ReadOptions, UnreadableFileError, read

SOUP = {"title": "Soup", "stuff": ["1 leek"], "howto_text": ["Boil."]}


def records(path, **mapping):
    return [r for batch in read(path, ReadOptions(mapping=mapping)) for r in batch.records]


def test_lists_under_unknown_keys_are_not_silently_dropped(write_jsonl):
    path = write_jsonl([SOUP])
    with pytest.raises(UnreadableFileError, match="among 'stuff', 'howto_text'; name them with"):
        records(path)
    assert records(path, ingredients="stuff")[0].ingredients == ["1 leek"]


def test_other_lists_are_ignored_where_the_file_has_ingredients(write_jsonl):
    rows = [{"title": "Air", "tags": ["light"]}, {"title": "Soup", "ingredients": ["1 leek"]}]
    assert [record.title for record in records(write_jsonl(rows))] == ["Air", "Soup"]
