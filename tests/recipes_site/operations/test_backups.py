import io
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection

from food_db.concepts import Category
from food_db.edits.edit import Edit
from recipes_site.accounts.models import User
from recipes_site.api.tokens import token_create
from recipes_site.dictionary.services import edits_save
from recipes_site.moderation.decisions import case_hide
from recipes_site.operations import tables
from recipes_site.operations.archive import archive_read, archive_write
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete
from recipes_site.runs.services import options_update
from recipes_site.uploads.services import upload_create
from tests.support.data import PASSWORD
from tests.support.moderation import NASU, decide

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def site(case, moderator, post):
    """Something in most tables. Gives the id of the newest recipe, which was deleted."""
    decide(case_hide, case, moderator, note="二番煎じ\t\\N\n")
    edits_save(edits={1: Edit(Category.INGREDIENT, "moonfruit", "ムーンフルーツ")})
    options_update(alpha=2.0)
    token_create(name="site", scopes=["read"], user=moderator)
    upload_create(file=SimpleUploadedFile("a.zip", bytes(range(256))), user=moderator)
    post("nasu", NASU, day=None)
    recipes_delete(pks=[deleted := post("deleted", NASU).pk])
    return deleted


@pytest.fixture
def backup(site, call, tmp_path):
    """A backup of the site, whose database is then emptied."""
    call("backup", path := tmp_path / "first.backup")
    tables.tables_empty(tables.model_tables(apps))
    return path


def contents(path):
    with path.open("rb") as file:
        header, batches = archive_read(file)
        found = {}
        for rows in batches:
            if rows.table == tables.DOCUMENTS:  # PostgreSQL sorts a document's tokens.
                rows.values = [(*rest, set(tokens.split())) for *rest, tokens in rows.values]
            found.setdefault(rows.table, []).extend(rows.values)
    return header, found


def test_no_table_escapes_a_backup():
    stored = set(connection.introspection.table_names()) - {"django_migrations"}
    others = stored - set(tables.model_tables(apps))
    # SQLite keeps a full-text table in several.
    assert {name[: len(tables.DOCUMENTS)] for name in others} == {tables.DOCUMENTS}


def test_a_round_trip_through_the_other_database_keeps_everything(
    site, call, niban, postgres_url, tmp_path, post
):
    commands = [["export"], ["export", "--decisions"], ["search", "--json", "茄子"]]
    before = [call(*command).out for command in commands]
    call("backup", first := tmp_path / "first.backup")
    assert stat.S_IMODE(first.stat().st_mode) == 0o600

    niban.env["DATABASE_URL"] = postgres_url if connection.vendor == "sqlite" else ""
    assert "recipes: 4; logins: 1; decisions: 1" in niban("restore", first).stderr
    niban("backup", second := tmp_path / "second.backup")
    (header, rows), (header_again, rows_again) = contents(first), contents(second)
    assert len(rows_again.pop("moderation_restore")) == 1
    assert rows_again == rows
    assert all(header_again.sequences[table] >= last for table, last in header.sequences.items())

    tables.tables_empty(tables.model_tables(apps))
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(
            no_style(), [Recipe._meta.db_table], reset_sequences=True, allow_cascade=True
        )
    )
    call("restore", second)
    assert [call(*command).out for command in commands] == before
    assert '"nasu"' in before[-1]
    assert User.objects.get().check_password(PASSWORD)
    assert post("new").pk > site


def test_a_backup_sees_one_moment_and_holds_up_no_writer(make_recipe):
    def write():
        make_recipe()
        connection.close()

    with tables.snapshot(), ThreadPoolExecutor() as pool:
        assert not Recipe.objects.exists()
        pool.submit(write).result(timeout=30)
        assert not Recipe.objects.exists()
    assert Recipe.objects.exists()


def test_a_damaged_backup_restores_nothing(backup, call):
    whole = backup.read_bytes()
    # One wrong bit can unpack to the same data, so these have four wrong bytes.
    flipped = [
        whole[:at] + bytes(byte ^ 0xFF for byte in whole[at : at + 4]) + whole[at + 4 :]
        for at in (len(whole) // 2, -8)
    ]
    for data in [b"", b'{"title": "Soup"}', whole[: len(whole) // 2], whole[:-2], *flipped]:
        backup.write_bytes(data)
        assert "nothing was restored" in call("restore", backup, status=1).err
        assert not User.objects.exists()


def test_nothing_is_overwritten(backup, call, make_recipe):
    assert "exists already" in call("backup", backup, status=1).err
    recipe = make_recipe()
    assert "in use" in call("restore", backup, status=1).err
    assert Recipe.objects.get() == recipe


def test_a_later_versions_backup_is_refused(backup, call):
    header, batches = archive_read(io.BytesIO(backup.read_bytes()))
    header.migrations["api"] = "9999_later"
    with backup.open("wb") as file:
        archive_write(file, header, batches)
    assert "later version" in call("restore", backup, status=1).err


def test_a_mistyped_home_is_neither_backed_up_nor_made(niban, tmp_path):
    assert "there is no site" in niban("backup", "site.backup", status=1).stderr
    assert list(tmp_path.iterdir()) == []
