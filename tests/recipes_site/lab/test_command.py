import gzip
import json
import subprocess
import sys
import tracemalloc

import pytest

from food_db.dictionary import load_dictionary
from food_db.kinship import kinship
from recipes_site.cli import main
from recipes_site.lab.engine import corpus, modes
from recipes_site.lab.engine.parameters import MODES

BAYON = "a\tmiso\t2\ttofu\t1\nb\tmiso\t1\ttofu\t1\nc\tegg\t1\nd\tegg\t3\tham\t1\n"
CLUTO = "4 4 7\n1 2 2 1\n1 1 2 1\n3 1\n3 3 4 1\n"
LINES = "Jaguar sports cars\nUsed sports car\n\nAmazon rainforest cats\nThe rainforest cat\n"


@pytest.fixture
def cluster(tmp_path, capsys, monkeypatch):
    """cluster(content, mode, *options) gives what the command printed."""
    monkeypatch.setenv("NIBAN_HOME", str(tmp_path / "home"))

    def cluster(content, mode, *options, name="input", status=0):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        returned = main(["cluster", str(path), "--mode", mode, *map(str, options)])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return cluster


def clusters(printed):
    return json.loads(printed.out)["clusters"]


def groups(printed):
    return {frozenset(each["ids"]) for each in clusters(printed)}


@pytest.mark.parametrize(
    "arguments",
    [
        "bisection --n-clusters 3",
        "ccc",
        "streaming --threshold 0.5 --merge-threshold 0.6",
        "snippet",
        "partition --n-clusters 3",
        "partition --max-size 4 --similarity soft --terms dictionary",
    ],
)
def test_each_mode_finds_the_dishes(arguments, cluster, dishes, by_dish, monkeypatch):
    monkeypatch.setattr(corpus, "PART_ROWS", 5)
    printed = cluster(dishes, *arguments.split(), "--query", "chicken", "--json")
    assert groups(printed) == by_dish
    for each in clusters(printed):
        assert each.keys() == {"label", "ids", "children"}
        assert each["ids"][0][:-1] in each["label"]
        assert "chicken" not in each["label"].split(", ")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("content", "ids"), [("", []), ("the\n", ["1"]), ("!\n?\n", ["1", "2"]), ("tofu\n" * 3, "123")]
)
def test_degenerate_input_loses_no_document(mode, content, ids, cluster):
    found = clusters(cluster(content, mode, "--json"))
    assert [id for each in found for id in each["ids"]] == list(ids)


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        (BAYON, "m.tsv", ["ab", "cd"]),
        (BAYON.encode("utf-16"), "m.txt", ["ab", "cd"]),
        (gzip.compress(BAYON.encode(), mtime=0), "m.gz", ["ab", "cd"]),
        (CLUTO, "m.mat", ["12", "34"]),
        (LINES, "l.txt", ["12", "45"]),
        (
            "なすの味噌汁\n茄子のみそ汁\n鶏のから揚げ\n鶏肉の唐揚げ\n".encode("cp932"),
            "l",
            ["12", "34"],
        ),
        (
            "ID;Title;Snippet\na;;red car\nb;Red cars;\nc;Cat;big\nd;;big cats\n",
            "s.csv",
            ["ab", "cd"],
        ),
        ("id,text\na,red car\nb,Red cars\nc,big cat\nd,big cats\n", "piped", ["ab", "cd"]),
        (",id,review\n0,a,red car\n1,b,red cars\n2,c,cat\n3,d,cats\n", "p.csv", ["ab", "cd"]),
        ("ID,本文\na,東京の天気\nb,天気\nc,電車\nd,電車の遅延\n", "j.csv", ["ab", "cd"]),
        (
            [{"text": "car"}, {"text": "cars"}, {"text": "cat"}],
            "t.jsonl",
            ["12", "3"],
        ),
    ],
    ids=[
        *("bayon", "utf-16", "gzip", "cluto", "lines", "japanese", "snippets"),
        *("text column", "pandas", "japanese column", "text key"),
    ],
)
def test_formats_are_told_by_content(content, name, expected, cluster):
    printed = cluster(content, "bisection", "--n-clusters", 2, "--json", name=name)
    assert groups(printed) == set(map(frozenset, expected))


def test_a_folder_of_text_files_has_a_document_in_each(tmp_path, capsys):
    for name, text in {"a": "Cars\nred fast", "b": "Car\n\nred", "c": "Cats"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    assert main(["cluster", str(tmp_path), "--mode", "ccc", "--json"]) == 0
    assert groups(capsys.readouterr()) == {frozenset(["a.txt", "b.txt"]), frozenset(["c.txt"])}


def test_the_most_typical_documents_come_first(cluster):
    printed = cluster("red fox\nred car\nblue car\n", "bisection", "--n-clusters", 1, "--json")
    assert clusters(printed)[0]["ids"] == ["2", "1", "3"]


def test_the_tree_and_bayons_layout(cluster):
    assert cluster(LINES + "Tea\x1b[2J\n", "ccc", "--examples", 1).out.splitlines() == [
        "sports, cars, jaguar (2)",
        "    1  Jaguar sports cars",
        "rainforest, cats, amazon (2)",
        "    4  Amazon rainforest cats",
        "(the rest) (1)",
        "    6  Tea [2J",
    ]
    assert cluster(BAYON + "e\tfig\t1\nf\tyam\t1\n", "ccc", "--bayon").out == (
        "1\ta\tb\n2\tc\td\n3\te\n4\tf\n"
    )


@pytest.mark.parametrize("mode", ["bisection", "partition"])
def test_a_parent_holds_exactly_its_children(mode, cluster):
    matrix = "".join(f"r{n}\ta{n % 5}\t2\tb{n % 30}\t1\n" for n in range(90))
    top = clusters(cluster(matrix, mode, "--n-clusters", 30, "--tree", "--json"))

    def leaves(parent):
        below = [id for child in parent["children"] for id in child["ids"]]
        assert not below or sorted(below) == sorted(parent["ids"])
        return [leaf for child in parent["children"] for leaf in leaves(child)] or [parent]

    assert len(top) == 10
    assert [len(leaf["ids"]) for parent in top for leaf in leaves(parent)] == [3] * 30


def test_partition_routes_the_query_by_rows_or_by_terms(cluster):
    options = ("partition", "--n-clusters", 2, "--json", "--query", "ham")
    assert json.loads(cluster(BAYON, *options).out)["route"]["ids"] == ["c", "d"]
    by_terms = json.loads(cluster(BAYON, *options, "--direction", "vertical").out)
    assert by_terms["route"] == {"label": "d, c", "ids": ["egg", "ham"], "children": []}


def test_the_dictionary_relates_foods_that_never_meet(cluster):
    related = kinship(["eggplant", "茄子", "pork", "pork belly", "zzz"], load_dictionary())
    assert related[0, 1] == pytest.approx(1)
    assert 0.7 < related[2, 3] < 1
    assert related[0, 2] == related[[4]].sum() == 0
    foods = ["pork", "eggplant", "豚肉", "aubergine", "pork belly", "なす"]
    matrix = "".join(f"{n}\t{food}\t1\n" for n, food in enumerate(foods))
    options = ("--similarity", "soft", "--terms", "dictionary", "--n-clusters", 2, "--json")
    assert groups(cluster(matrix, "partition", *options)) == {frozenset("024"), frozenset("135")}


def test_repeated_ids_stay_apart_and_bad_records_are_named(cluster):
    rows = '{"id": "a", "title": "tofu", "snippet": ""}\n' * 2 + "{oops\n"
    printed = cluster(rows, "ccc", "--json", status=1)
    assert groups(printed) == {frozenset(["a", "a (2)"])}
    assert "input, line 3: the JSON is not valid" in printed.err


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (BAYON, "snippet", "needs text"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 1\n", "ccc", "bayon's or CLUTO's"),
        (BAYON.replace("\t", ","), "ccc --format recipes", "A matrix needs tabs"),
        (BAYON + "e\tegg\tlots\n", "ccc", "input, line 5: a weight is not a number"),
        (BAYON, "ccc --n-clusters 2", "--n-clusters is not for --mode ccc"),
        (BAYON, "partition --terms dictionary", "soft or combined"),
        (gzip.compress(BAYON.encode(), mtime=0)[:-12], "ccc", "cut short"),
        (LINES, "snippet", "up to 30 characters"),
    ],
)
def test_what_cannot_be_done_is_explained(content, arguments, message, cluster, monkeypatch):
    monkeypatch.setattr(modes, "MAX_SNIPPET_TEXT", 30)
    printed = cluster(content, *arguments.split(), status=1)
    assert message in printed.err
    assert not printed.out


def test_streaming_holds_a_chunk_and_not_the_file(cluster, monkeypatch):
    monkeypatch.setattr(corpus, "PART_ROWS", 50)
    lines = ("".join(f"{word}{n % 3} " * 200 for word in ("miso", "tofu")) for n in range(210))
    text = "\n".join(lines).encode()

    def peak(content):
        tracemalloc.start()
        assert len(clusters(cluster(content, "streaming", "--json"))) == 3
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    cluster(text[:20_000], "streaming")
    twice = text + b"\n" + text
    assert peak(twice) - peak(text) < len(text) / 10


def test_it_reads_a_pipe_and_loads_no_django(tmp_path):
    code = (
        "import sys; from recipes_site.cli import main;"
        "main(['cluster', '-', '--mode', 'ccc', '--bayon']); print('django' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], input=BAYON, capture_output=True, text=True)
    assert done.stdout == "1\ta\tb\n2\tc\td\nFalse\n", done.stderr
