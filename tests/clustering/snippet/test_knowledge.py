import pytest

from clustering.snippet import AnchorTexts, CategoryRanks, Snippet, Topic, cluster_snippets

TEXTS = [
    ("Soups", "tasty miso soup"),
    ("Soups", "miso soup with tofu"),
    ("Cakes", "tasty sponge cake"),
    ("Cakes", "lemon sponge"),
    ("Salads", "tasty coleslaw"),
]


def page(folder, name, html, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(html.encode(encoding))


def test_a_term_of_one_category_outranks_a_term_of_all():
    knowledge = CategoryRanks.build(TEXTS)
    assert knowledge.rank({"miso"}) > knowledge.rank({"tasti"}) > knowledge.rank({"coleslaw"}) == 0
    assert ("miso", "soup") in knowledge
    assert ("soup", "tasti") not in knowledge


def test_a_deeper_category_counts_for_more():
    knowledge = CategoryRanks.build([("Soups", "broth"), ("Soups/Japanese", "miso")] * 2)
    assert knowledge.rank({"miso"}) > knowledge.rank({"broth"})


def test_category_ranks_choose_between_labels():
    snippets = [Snippet("a", "Tasty! Miso"), Snippet("b", "Tasty! Miso"), Snippet("c", "Pie")]
    assert cluster_snippets(snippets)[0].label == "Tasty"
    assert cluster_snippets(snippets, categories=CategoryRanks.build(TEXTS))[0].label == "Miso"


def test_anchor_texts_are_collected_by_target(tmp_path):
    links = """<nav><a href="/">Home</a></nav> <a href="#top">Top</a> <a href="http://[">Bad</a>
        <a href="../soup.html"><b>Miso</b><br>soup</a> <a href="mailto:a@b.example">Mail</a>
        <a href="https://www.cake.example/?utm_source=x"><img alt="Sponge cake"></a>"""
    page(tmp_path, "blog/post.HTM", links)
    page(tmp_path, "sjis.html", '<meta charset="Shift_JIS"><a href="soup.html">味噌汁</a>', "cp932")
    page(tmp_path, "utf8.html", '<a href="soup.html">味噌汁</a>')
    page(tmp_path, "own.html", '<link rel=canonical href="http://b.example/x/"><a href=y>Why</a>')
    page(tmp_path, "empty.html", "")
    page(tmp_path, "notes.txt", '<a href="http://c.example">Not a page</a>')
    absolute = {"cake.example": ["Sponge cake"], "b.example/x/y": ["Why"]}
    assert AnchorTexts.build(tmp_path).texts == absolute
    relative = {"a.example/soup.html": ["味噌汁", "Miso soup"]}
    assert AnchorTexts.build(tmp_path, "http://a.example/").texts == absolute | relative


def test_anchor_texts_place_a_page_that_says_nothing_of_itself():
    snippets = [Snippet("a", "Miso soup"), Snippet("b", "Welcome", url="http://b.example/")]
    anchors = AnchorTexts({"b.example": ["miso soup"]})
    assert cluster_snippets(snippets) == [Topic(None, ("a", "b"))]
    assert cluster_snippets(snippets, anchors=anchors) == [Topic("Miso soup", ("a", "b"))]


@pytest.mark.parametrize("knowledge", [CategoryRanks.build(TEXTS), AnchorTexts({"a": ["味噌汁"]})])
def test_a_saved_knowledge_base_loads_unchanged(knowledge, tmp_path):
    knowledge.save(tmp_path / "k.json")
    assert type(knowledge).load(tmp_path / "k.json") == knowledge
    assert [path.name for path in tmp_path.iterdir()] == ["k.json"]


@pytest.mark.parametrize("content", [b"", b'{"type": "AnchorTexts", "texts": {}}', b'"\xff"'])
def test_another_file_is_refused_by_name(content, tmp_path):
    (tmp_path / "k.json").write_bytes(content)
    with pytest.raises(ValueError, match=r"k\.json is not a CategoryRanks file"):
        CategoryRanks.load(tmp_path / "k.json")
