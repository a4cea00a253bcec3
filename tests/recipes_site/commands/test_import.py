import gzip
import io
import json
import os
import signal
import sys
from datetime import UTC, datetime

import pytest

from recipes_site.recipes.models import Recipe
from tests.support.programs import running

CURRY = {"id": "1", "title": "Curry", "ingredients": ["1 onion"], "directions": ["Simmer."]}
SOUP = {"id": "2", "title": "味噌汁", "ingredients": ["豆腐 半丁"], "directions": ["煮る。"]}
OTHER_SITE = [
    {"id": "1", "title": "Pancakes", "ingredients": ["2 eggs"], "directions": ["Fry."]},
    {"id": "2", "title": "麻婆茄子", "ingredients": ["なす 2本"], "directions": ["炒める。"]},
]


def titles():
    return list(Recipe.objects.order_by("pk").values_list("title", flat=True))


@pytest.fixture
def load(call, write_jsonl):
    return lambda rows, *options, **expected: call(
        "import", write_jsonl(rows), *options, **expected
    )


def test_every_record_is_counted(load):
    load([CURRY, SOUP])
    done = load([CURRY, SOUP | {"author": "u1"}, {"title": "New"}, {"id": "4"}], status=1)
    assert done.out == "1 added, 1 updated, 1 unchanged, 1 rejected\n"
    assert "recipes.jsonl, line 4: it has no title" in done.err
    assert titles() == ["Curry", "味噌汁", "New"]


def test_identical_recipes_without_ids_are_all_kept_once(load):
    rows = [{"title": "Toast", "posted_at": "2024-05-01T09:00:00+09:00"}] * 3
    assert load(rows).out.startswith("3 added")
    assert load(rows).out.startswith("0 added, 0 updated, 3 unchanged")


def test_a_file_named_twice_is_read_once(call, write_jsonl):
    path = write_jsonl([{"title": "Toast"}])
    call("import", path, path)
    assert titles() == ["Toast"]


def test_one_id_with_two_contents_is_reported_with_both_places(call, write_jsonl):
    first, second = write_jsonl([CURRY, CURRY], "a.jsonl"), write_jsonl(OTHER_SITE, "b.jsonl")
    done = call("import", first, second, status=1)
    assert done.out == "2 added, 0 updated, 1 unchanged, 1 rejected\n"
    assert "b.jsonl, line 1: the id '1' is already used" in done.err
    assert "a.jsonl, line 1" in done.err
    assert titles() == ["Curry", "麻婆茄子"]


def test_a_missing_column_keeps_its_value_and_an_empty_one_clears_it(load):
    load([CURRY | {"author": "u1", "status": "draft", "posted_at": "2024-05-01", "url": "x"}])
    load([{"id": "1", "title": "Curry", "url": ""}])
    recipe = Recipe.objects.get()
    assert (recipe.author, recipe.status, recipe.url) == ("u1", "draft", "")
    assert (recipe.directions, recipe.content_at) == (["Simmer."], datetime(2024, 5, 1, tzinfo=UTC))


def test_a_file_cut_short_imports_nothing_but_the_others_do(call, write_jsonl, tmp_path):
    lines = "".join(json.dumps({"id": str(n), "title": f"Dish {n}"}) + "\n" for n in range(60_000))
    cut = tmp_path / "cut.jsonl.gz"
    cut.write_bytes(gzip.compress(lines.encode(), 1)[:-100])
    done = call("import", cut, tmp_path / "absent.csv", write_jsonl([CURRY]), status=1)
    assert done.out == "1 added, 0 updated, 0 unchanged, 0 rejected, 2 files unreadable\n"
    assert "cut.jsonl.gz" in done.err
    assert titles() == ["Curry"]


def test_a_dry_run_changes_nothing(load):
    load([CURRY])
    done = load([SOUP], "--dry-run", "--sync")
    assert "1 added, 0 updated, 0 unchanged, 0 rejected, 1 deleted" in done.out
    assert titles() == ["Curry"]


def test_another_sites_ids_do_not_overwrite(load):
    load([CURRY, SOUP])
    done = load([*OTHER_SITE, {"id": "3", "title": "Toast"}], status=1)
    assert "--source" in done.err
    assert "'Curry' would become 'Pancakes'" in done.err
    assert titles() == ["Curry", "味噌汁"]
    load(OTHER_SITE, "--source", "other")
    assert titles() == ["Curry", "味噌汁", "Pancakes", "麻婆茄子"]
    assert "2 updated" in load(OTHER_SITE, "--replace").out


@pytest.mark.parametrize(
    "rows",
    [
        [OTHER_SITE[0] | {"author": "ann"}],
        [{"id": "1", "title": "Sunday special"}],
        [CURRY | {"title": "Sunday special"}, SOUP | {"title": "朝の一杯"}],
        [OTHER_SITE[0] | {"title": "Curry!"}, OTHER_SITE[1] | {"title": "味噌汁♪"}],
    ],
    ids=[
        "one rewritten by its author",
        "a title alone",
        "all retitled",
        "all rewritten under their titles",
    ],
)
def test_edits_pass_the_guard(load, rows):
    load([CURRY | {"author": "ann"}, SOUP])
    assert f"{len(rows)} updated" in load(rows).out


@pytest.mark.parametrize("change", [{}, {"title": "Currants"}, {"title": "Curry", "author": "bob"}])
def test_not_even_one_unrelated_recipe_is_replaced(load, change):
    load([CURRY | {"author": "ann"}, SOUP])
    assert "--source" in load([OTHER_SITE[0] | change, {"id": "9", "title": "A"}], status=1).err
    assert titles() == ["Curry", "味噌汁"]


def test_a_dump_cut_between_lines_deletes_nothing(load):
    rows = [{"id": str(number), "title": "Toast"} for number in range(100)]
    load(rows)
    assert "--max-deletions 40" in load(rows[:60], "--sync", "--yes", status=1).err
    assert "10 deleted" in load(rows[:90], "--sync", "--yes").out
    assert "89 deleted" in load(rows[:1], "--sync", "--yes", "--max-deletions", "89").out


@pytest.mark.parametrize("author", ["", "ann"])
@pytest.mark.parametrize("edit", [{"title": "Leek bake"}, {"directions": ["Roast for an hour."]}])
def test_a_recipe_without_an_id_takes_its_earlier_versions_with_it(load, author, edit):
    first = CURRY | {"id": None, "author": author}
    load(
        [
            first,
            SOUP | {"id": None, "author": author},
            first | {"author": "bob"} if author else SOUP,
        ]
    )
    load([first | {"description": "Second."}])
    assert "2 updated" in load([first | edit | {"private": True}]).out
    assert Recipe.objects.visible().count() == 2


def test_a_recipe_without_an_id_is_not_doubled_when_more_of_it_is_read(load):
    row = CURRY | {"id": None, "published_on": "2015-06-01"}
    load([row], "--map", "posted_at=")
    assert load([row]).out.startswith("0 added, 1 updated")
    assert load([row | {"published_on": "2020-01-01"}]).out.startswith("1 added")


def test_an_import_says_how_it_read_the_file(load):
    said = load([{"name": "Curry", "steps": ["Simmer."], "stars": 5, "draft": True}]).err
    assert "title from 'name', directions from 'steps', status from 'draft'" in said
    assert "unused: 'stars'\n  ids generated from the content: 1\n  0 published, 1 draft" in said


def test_sync_deletes_only_when_confirmed_and_only_in_its_source(load):
    load([CURRY, SOUP])
    load(OTHER_SITE, "--source", "other")
    rows = [CURRY, {"title": "Toast"}]
    assert "味噌汁" in load(rows, "--sync", status=1).err
    assert titles() == ["Curry", "味噌汁", "Pancakes", "麻婆茄子"]
    assert "1 deleted" in load(rows, "--sync", "--yes").out
    assert titles() == ["Curry", "Pancakes", "麻婆茄子", "Toast"]


@pytest.mark.parametrize(("answer", "status", "left"), [("y\n", 0, 1), ("\n", 1, 2)])
def test_sync_asks_at_a_terminal(load, monkeypatch, answer, status, left):
    load([CURRY, SOUP])
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})
    monkeypatch.setattr("sys.stdin", terminal(answer))
    load([CURRY], "--sync", status=status)
    assert Recipe.objects.count() == left


@pytest.mark.parametrize("rows", [[CURRY, SOUP | {"title": ""}], []], ids=["rejected", "empty"])
def test_sync_deletes_nothing_on_the_word_of_a_bad_file(load, rows):
    load([CURRY, SOUP])
    load(rows, "--sync", "--yes", status=None)
    assert titles() == ["Curry", "味噌汁"]


# The command, halted in the transaction of its second batch, after all of that batch's writes.
HALTING = """
import sys, time
from recipes_site import bootstrap, cli
from recipes_site.recipes import indexers

def halt(written, _):
    if 1 not in written.pks:
        print("halted", flush=True)
        time.sleep(240)

bootstrap.load_django()
HALT = indexers.Indexer(remove=print, store=halt)
indexers.INDEXERS += ("__main__.HALT",)
cli.main(sys.argv[1:])
"""


def test_a_killed_import_can_be_run_again(niban, call, write_jsonl):
    toast = {"title": "Onion toast"}
    contents = [[toast, CURRY], [toast, SOUP, CURRY | {"id": "3"}], [toast]]
    files = [write_jsonl(rows, f"{number}.jsonl") for number, rows in enumerate(contents)]
    command, log = [sys.executable, "-c", HALTING, "import", *files], niban.log("import")
    with running(command, log=log, ready=lambda: "halted" in log.read_text(), env=niban.env) as run:
        os.kill(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL

    again, clean = niban("import", *files), call("import", *files)
    assert again.stdout.startswith("4 added, 0 updated, 2 unchanged")
    assert again.stderr.splitlines()[-1] == clean.err.splitlines()[-1]  # what awaits its check
    for reading in (["export"], ["search", "--json", "onion"]):
        assert niban(*reading).stdout == call(*reading).out


def test_a_file_that_gives_no_recipes_is_named(call, tmp_path):
    for name in ("recipes.tsv", "ingredients.tsv", "steps.tsv", "empty.jsonl"):
        (tmp_path / name).touch()
    said = call("import", tmp_path / "steps.tsv", tmp_path / "empty.jsonl").err
    assert "steps.tsv: this table is read only through" in said
    assert f"no recipes in {tmp_path / 'empty.jsonl'}\n" in said
