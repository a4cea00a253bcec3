import json

import msgspec
import pytest

from recipes_site.cli import main
from tests.support.detecting import CRUMBLE, later, swapped


def row(record, name):
    fields = ("title", "ingredients", "directions", "author", "posted_at")
    return {"id": name} | msgspec.to_builtins({field: getattr(record, field) for field in fields})


MAPO = {
    "id": "m",
    "title": "麻婆なす",
    "ingredients": ["なす 2本"],
    "directions": ["圧力鍋でなすを5分煮る。"],
}
ROWS = [row(later(CRUMBLE), "b"), row(CRUMBLE, "a"), MAPO, {"id": "t", "title": "Air\x1b[2J"}]


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_scan_writes_cases_and_groups(run, write_jsonl, tmp_path):
    cases, groups = tmp_path / "cases.jsonl", tmp_path / "groups.jsonl"
    assert run("scan", write_jsonl(ROWS), "--output", cases, "--groups", groups).out == ""
    repost, thin = lines(cases)
    [member] = repost["members"]
    assert (repost["keeper"], repost["kind"], repost["original_known"]) == ("a", "repost", True)
    assert (member["id"], member["relation"], member["evidence"]["days_later"]) == ("b", "copy", 2)
    assert thin == {
        "keeper": "t",
        "kind": "thin",
        "members": [],
        "proposed": ["t"],
        "reason": "it has no steps",
    }
    b, a, mapo, unknown = lines(groups)
    assert a["cluster"] == b["cluster"] != mapo["cluster"]
    assert (mapo["dish"], mapo["equipment"], unknown["dish"]) == ("麻婆茄子", ["圧力鍋"], None)


def test_the_report_is_readable_and_inert(run, write_jsonl):
    report = run("scan", write_jsonl(ROWS)).out
    assert report.startswith("Proposed for hiding: ")
    assert "keep  Plum Crumble  (a, u1, 2024-05-01)" in report
    assert "same author, 2 days later" in report
    assert "\x1b" not in report


def test_scan_stores_nothing(niban, write_jsonl):
    niban("scan", write_jsonl(ROWS))
    assert not niban.home.exists()


def test_a_bad_line_is_reported_and_the_rest_is_scanned(run, write_jsonl):
    result = run("scan", write_jsonl([ROWS[0], {"id": "x"}, ROWS[1]]), status=1)
    assert "line 2" in result.err
    assert "repost by one author: 2 recipes" in result.out


def test_a_reused_id_loses_no_recipe_and_a_draft_is_never_the_original(run, write_jsonl, tmp_path):
    draft = row(CRUMBLE, "d") | {"status": "draft"}
    path = write_jsonl([draft, row(later(CRUMBLE, 3), "a"), row(later(CRUMBLE, 4), "a")])
    run("scan", path, "--output", tmp_path / "cases.jsonl")
    [case] = lines(tmp_path / "cases.jsonl")
    assert (case["keeper"], [m["id"] for m in case["members"]]) == ("a", [f"a ({path}, line 3)"])


def test_scan_never_overwrites_its_input(run, write_jsonl):
    path = write_jsonl(ROWS)
    assert "overwritten" in run("scan", path, "--output", path, status=1).err
    assert len(lines(path)) == len(ROWS)


def test_analyze(run):
    found = json.loads(run("analyze", "--json", "★茄子 2本").out)
    assert [(concept["name"], concept["class"]) for concept in found["concepts"]] == [
        ("なす", "ingredient")
    ]
    assert "dropped    簡単" in run("analyze", "簡単カレー").out


PAIRS = "Our labels\r\n\r\nLabel;A;B\r\nCopy;a;b\r\ndistinct;a;s\r\ntweak;a;m\r\n"
LABELLED = [*ROWS, row(swapped(CRUMBLE, "plum", "pear"), "s")]


def test_evaluate_on_files_and_on_the_published_run(call, recluster, write_jsonl, tmp_path):
    pairs, recipes = tmp_path / "pairs.csv", write_jsonl(LABELLED)
    pairs.write_text(PAIRS, "utf-16")
    scanned = json.loads(call("evaluate", pairs, recipes, "--json").out)
    assert (scanned["precision"], scanned["recall"], scanned["recall_copy"]) == (0.5, 0.5, 1)
    assert [mistake["b"] for mistake in scanned["mistakes"]] == ["s", "m"]

    assert "no run is published" in call("evaluate", pairs, status=1).err
    call("import", recipes)
    recluster()
    assert json.loads(call("evaluate", pairs, "--json").out) == scanned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,label\na,b,spam\n", "line 2: the label 'spam'"),
        ("a,b,label\na,zz,copy\n", "no recipes have the id 'zz'"),
        ("first,second\na,b\n", "no header with the columns a, b, label"),
    ],
)
def test_evaluate_names_what_is_wrong(run, write_jsonl, tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    assert message in run("evaluate", tmp_path / "pairs.csv", write_jsonl(ROWS), status=1).err
