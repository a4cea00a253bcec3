from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from recipes_site.accounts.models import User
from recipes_site.db import any_of, any_text, insert_rows, reserve_pks, update_rows
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.services import recipes_save


@pytest.mark.django_db
def test_bulk_rows_are_what_the_orm_reads():
    names = ["back\\slash\ttab", "\\N", "100%s", "なす"]
    pks = reserve_pks(User, len(names))
    rows = [(pk, name, "", "visitor", True, None) for pk, name in zip(pks, names, strict=True)]
    insert_rows(User, ["id", "username", "password", "role", "is_active", "last_login"], rows)
    update_rows(User, ["role"], [("admin", pks[1])])

    found = User.objects.filter(username__in=any_text(names)).order_by("pk")
    assert [(user.username, user.is_admin) for user in found] == [(n, n == "\\N") for n in names]
    assert User.objects.create(username="next").pk > pks[-1]


@pytest.mark.parametrize(("extra", "found"), [(None, 0), (0, 1), (300_000, 1)])
def test_any_of_takes_any_number_of_values(visitor, extra, found):
    pks = [] if extra is None else list(range(visitor.pk, visitor.pk + extra + 1))
    assert User.objects.filter(pk__in=any_of(pks)).count() == found


def test_writers_at_once_store_each_recipe_once(transactional_db):
    def save(_):
        try:
            return recipes_save(records=[Record(id=str(n), title="Curry") for n in range(50)])
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        outcomes = [saved.outcome for batch in pool.map(save, range(4)) for saved in batch]
    assert outcomes.count("added") == Recipe.objects.count() == 50
