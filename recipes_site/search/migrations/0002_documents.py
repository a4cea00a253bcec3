"""The full-text table, which the ORM cannot describe. Its rowid is a recipe's primary key."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_document"
        " USING fts5(packed UNINDEXED, tokens, tokenize = ascii, detail = none, columnsize = 0)",
    ],
    "postgresql": [
        # Hashes do not compress, and PostgreSQL would try from 2 kB on.
        "CREATE TABLE search_document"
        " (rowid bigint PRIMARY KEY, packed bytea NOT NULL, tokens tsvector NOT NULL)"
        " WITH (toast_tuple_target = 8160)",
        "CREATE INDEX search_document_tokens ON search_document USING gin (tokens)",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE search_document")


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
