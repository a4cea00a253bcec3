import json

import msgspec


def rows(*records):
    fields = ("id", "title", "ingredients", "directions", "author")
    return [{name: getattr(record, name) for name in fields} for record in records]


def test_json_and_report(call, make_recipes, write_jsonl, stew, mapo, repost):
    make_recipes([msgspec.structs.replace(stew, title="Stew\x1b[2J")])
    path = write_jsonl(rows(repost(id="new"), mapo))
    copy, clear = map(json.loads, call("check", path, "--json").out.splitlines())
    [match] = copy["matches"]
    assert (copy["verdict"], match["id"], match["relation"]) == ("copy", "stew", "copy")
    assert match["evidence"]["summary"].startswith("the same 8 ingredients")
    assert (clear["verdict"], clear["matches"], clear["equipment"]) == ("clear", [], [])

    report = call("check", path)
    assert report.out.startswith("copy: Best ever winter soup  (new)\n   proposed for hiding: ")
    assert "\x1b" not in report.out
    assert report.err == "1 copy, 0 tweak, 0 thin, 1 clear\n"


def test_ids_belong_to_a_source(call, make_recipes, write_jsonl, stew):
    make_recipes([stew])
    path = write_jsonl(rows(stew))
    assert call("check", path).out.startswith("clear")
    assert call("check", path, "--source", "other").out.startswith("copy")


def test_bad_input(call, write_jsonl, tmp_path, stew):
    done = call("check", write_jsonl([{"id": "untitled"}, *rows(stew)]), status=1)
    assert "it has no title" in done.err
    assert done.out.startswith("clear")
    assert "nope.csv" in call("check", tmp_path / "nope.csv", status=1).err


def test_import_says_what_to_expect(call, write_jsonl, monkeypatch, stew):
    assert "for the queue: 1" in call("import", write_jsonl(rows(stew))).err
    monkeypatch.setattr("recipes_site.checks.backlog.MOST_IN_BULK", 100)
    many = write_jsonl([{"title": f"Soup {number}"} for number in range(101)])
    assert "`niban recluster`: 101" in call("import", many).err
