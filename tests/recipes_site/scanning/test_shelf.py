import pytest
from msgspec.structs import replace

from recipes_site.recipes.record import Record
from recipes_site.scanning.shelf import Shelf


@pytest.mark.parametrize(
    "change", [{"directions": ["Fry."]}, {"description": "Warm"}, {"comments": ["Lovely"]}]
)
def test_a_record_repeats_another_only_if_all_of_it_does(change):
    soup, shelf = Record(title="Soup", directions=["Boil."]), Shelf()
    shelf.add("r1", soup)
    assert shelf.holds("r1", replace(soup))
    assert not shelf.holds("r1", replace(soup, **change))
