import pytest
from msgspec.structs import replace

from recipes_site.recipes.record import Record
from recipes_site.scanning.cards import Cards


@pytest.mark.parametrize(
    "change", [{"directions": ["Fry."]}, {"description": "Warm"}, {"comments": ["Lovely"]}]
)
def test_a_record_repeats_another_only_if_all_of_it_does(change):
    soup, cards = Record(title="Soup", directions=["Boil."]), Cards()
    cards.add("r1", soup)
    assert cards.holds("r1", replace(soup))
    assert not cards.holds("r1", replace(soup, **change))
