from clustering.snippet import AnchorTexts, CategoryRanks, Snippet, Topic, cluster_snippets
from food_db.dictionary import load_dictionary
from food_db.tokenizer import japanese_tokenizer
from recipes_site.cli import main


def run(*arguments):
    return main(["knowledge", *map(str, arguments)])


def test_categories_are_built_into_the_home_from_a_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.setenv("NIBAN_HOME", str(tmp_path / "home"))
    table = (
        "Category;Text\n汁物;なすの味噌汁\n汁物;茄子のスープ\nCakes;sponge cake\nCakes;Sponges\n"
    )
    (tmp_path / "texts.csv").write_bytes(table.encode("cp932"))
    assert run("categories", tmp_path / "texts.csv") == 0
    saved = CategoryRanks.load(tmp_path / "home/knowledge/categories.json")
    assert saved.ranks == {"eggplant": 1, "spong": 1}


def test_anchors_are_built_from_a_folder(tmp_path):
    (tmp_path / "a.html").write_text('<a href="b.html">Miso soup</a>')
    output = tmp_path / "anchors.json"
    assert run("anchors", tmp_path, "--base-url", "http://a.example", "--output", output) == 0
    assert AnchorTexts.load(output).texts_for("https://a.example/b.html") == ["Miso soup"]


def test_bad_input_is_explained_and_the_old_file_is_kept(tmp_path, capsys):
    table, output = tmp_path / "one.csv", tmp_path / "old.json"
    table.write_text("category,text\nSoups,miso soup\nSoups,pea soup\n")
    output.write_text("old")
    for arguments, message in [
        (["categories", table], "fewer than two categories"),
        (["categories", table, "--text", "body"], "lacks a column; it needs 'category' and 'body'"),
        (["categories", tmp_path / "absent.csv"], "No such file"),
        (["categories", output], "would overwrite"),
        (["anchors", table], "is not a folder"),
        (["anchors", tmp_path], "relative links need --base-url"),
        (["anchors", tmp_path, "--base-url", "a.example"], "must start with http"),
    ]:
        assert run(*arguments, "--output", output) == 1
        assert message in capsys.readouterr().err
    assert output.read_text() == "old"


def test_japanese_titles_are_grouped_by_concept_and_not_by_sizzle():
    titles = ["簡単★なすの味噌汁", "なすの味噌汁", "茄子のみそ汁", "簡単カレー"]
    snippets = [Snippet(str(number), title) for number, title in enumerate(titles)]
    found = cluster_snippets(snippets, tokenizer=japanese_tokenizer(load_dictionary()))
    assert found == [Topic("なすの味噌汁", ("0", "1", "2")), Topic(None, ("3",))]
