import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from msgspec.structs import replace

from recipes_site.moderation.models import Case
from recipes_site.recipes.dictionary import site_dictionary
from tests.support.detecting import CRUMBLE
from tests.support.jobs import work_off

pytestmark = pytest.mark.django_db


def opened(client):
    """A function that submits the page's form as it is now, with some fields changed."""
    url = reverse("dictionary:lists")
    values = {field.name: field.value() for field in client.get(url).context["form"]}
    return lambda **changes: client.post(url, values | changes)


def lists():
    return [each.spellings for each in site_dictionary().lists]


def test_the_lists_are_saved_exported_and_imported(admin_client):
    opened(admin_client)(watched="deal.example\r\ndeals.example\n\n 副業 ", allowed="ours.example")
    saved = [("deal.example", "deals.example", "副業"), ("ours.example",)]
    assert lists() == saved
    file = SimpleUploadedFile("e.csv", admin_client.get(reverse("dictionary:export")).content)
    opened(admin_client)(watched="", allowed="")
    assert (lists(), site_dictionary().edits) == ([(), ()], {})
    admin_client.post(reverse("dictionary:transfer"), {"file": file})
    assert lists() == saved


def test_a_refused_change_changes_nothing(admin_client):
    stale = opened(admin_client)
    opened(admin_client)(watched="zorb")
    assert "meanwhile" in stale(watched="blip").text
    assert "both watched and allowed" in opened(admin_client)(allowed="Zorbs").text
    assert list(opened(admin_client)(allowed="***").context["form"].errors) == ["allowed"]
    assert lists() == [("zorb",), ()]


def test_a_watched_domain_reaches_stored_recipes(admin_client, make_recipes, catch_up, recluster):
    make_recipes([replace(CRUMBLE, id="r1", links=["https://pans.example/<b>"])])
    opened(admin_client)(watched="pans.example")
    catch_up()
    recluster()
    page = admin_client.get(Case.objects.get(kind="promotion").get_absolute_url()).text
    assert "a word or domain that this site watches" in page
    assert "<code>https://pans.example/&lt;b&gt;</code>" in page


def test_an_advertisement_that_is_edited_into_a_description_and_out(make_recipes):
    kinds = []
    for description in ("Autumnal.", "Order now at pans.example", "Autumnal."):
        make_recipes([replace(CRUMBLE, id="r1", description=description)])
        work_off("check")
        kinds.append([case.kind for case in Case.objects.filter(status="open")])
    assert kinds == [[], ["promotion"], []]
