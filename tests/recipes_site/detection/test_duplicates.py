import csv
from pathlib import Path

import pytest

import recipes_site
from recipes_site.detection.cases.evidence import gather_evidence
from recipes_site.detection.cases.explaining import describe
from recipes_site.recipes.readers import read
from recipes_site.recipes.record import Record
from tests.support.detecting import CRUMBLE, Detected, later, swapped

DOUBLED = [
    "12 plums",
    "2 cups flour",
    "1 cup butter",
    "1 1/2 cups brown sugar",
    "2/3 cup oats",
    "4 tsp cinnamon",
    "2 tbsp honey",
]
METRIC = [
    "125 g plain flour",
    "115 g butter",
    "30 g rolled oats",
    "160 g brown sugar",
    "10 ml cinnamon",
    "15 ml honey",
    "6 plums",
]
REWORDED = [
    "Cut each plum in two, put in a tin and pour honey on top.",
    "Work butter through flour; mix with sugar, oats, cinnamon.",
    "Sprinkle it on. 35 min in a 190°C oven will bake it.",
]


@pytest.mark.parametrize(
    ("other", "kind", "relation"),
    [
        (later(CRUMBLE), "repost", "copy"),
        (later(CRUMBLE, title="Autumn Comfort Bake", author="u2"), "copy", "copy"),
        (later(CRUMBLE, ingredients=DOUBLED, author=""), "unattributed", "copy"),
        (
            later(
                CRUMBLE, title="Cosy Pudding", ingredients=METRIC, directions=REWORDED, author="u2"
            ),
            "copy",
            "copy",
        ),
        (swapped(CRUMBLE, "plum", "apricot"), "series", "tweak"),
        (swapped(CRUMBLE, "plum", "apricot", author="u2"), "copy", "tweak"),
    ],
    ids=["repost", "retitled", "doubled", "disguised", "series", "tweak"],
)
def test_each_kind_of_rehash(other, kind, relation):
    assert Detected([other, CRUMBLE]).summary() == [(kind, 1, [(0, relation)])]


def test_another_cooks_version_is_left_alone():
    version = Record(
        title="Plum Crumble",
        ingredients=[
            "10 plums",
            "2 tbsp honey",
            "1/4 tsp cinnamon",
            "1/2 cup flour",
            "1 cup oats",
            "3 tbsp butter",
            "2 tbsp brown sugar",
        ],
        directions=[
            "Stew the stoned plums with cinnamon and honey for 10 minutes.",
            "Melt the butter, toss with oats, flour and sugar, and toast in a pan. Spoon on top.",
        ],
    )
    assert Detected([CRUMBLE, version]).cases == []


@pytest.mark.parametrize("author", ["", "u1"])
def test_three_common_names_without_steps_prove_nothing(author):
    recipe = Record(title="卵焼き", ingredients=["卵", "砂糖", "醤油"], author=author)
    assert Detected([recipe, recipe]).cases == []


def test_a_placeholder_for_a_list_links_only_the_same_text():
    article = later(CRUMBLE, days=0, ingredients=["1 Text Only"])
    other = later(
        article, title="Beans", directions=["Soak, drain and bake at 375 F for 35 minutes."]
    )
    links = Detected([article, other, later(article)]).found.links
    assert links[["first", "second"]].tolist() == [(0, 2)]


def test_a_list_with_amounts_is_enough_without_steps():
    bare = later(CRUMBLE, days=0, directions=[])
    assert Detected([bare, later(bare, ingredients=DOUBLED)]).summary() == [
        ("repost", 0, [(1, "copy")])
    ]


@pytest.mark.parametrize("count", [2, 20, 3000])
def test_any_number_of_reposts_make_one_case_with_few_links(count):
    tweak = swapped(CRUMBLE, "plum", "apricot", author="u2")
    detected = Detected([CRUMBLE, *[later(CRUMBLE)] * (count - 1), tweak])
    [case] = detected.cases
    assert (case.keeper, len(case.members), case.members[-1].relation) == (0, count, "tweak")
    assert len(detected.found.links) <= 12 * count


def test_a_long_series_is_one_case():
    fruits = [
        "apricot",
        "peach",
        "pear",
        "apple",
        "fig",
        "kiwi",
        "mango",
        "papaya",
        "quince",
        "persimmon",
        "banana",
        "lime",
        "orange",
        "lemon",
        "guava",
        "melon",
        "date",
        "prune",
        "cherry",
        "nectarine",
    ]
    series = [swapped(CRUMBLE, "plum", fruit) for fruit in fruits]
    [case] = Detected([*series, CRUMBLE]).cases
    assert (case.kind, case.keeper, len(case.members)) == ("farm", len(fruits), len(fruits))


@pytest.mark.parametrize(
    "records", [[], [Record(title="☆")], [Record(title="", ingredients=[""])] * 3]
)
def test_nothing_to_compare(records):
    assert Detected(records).cases == []


def evidence_of(*pair):
    detected = Detected(pair)
    [evidence] = gather_evidence(
        detected.records,
        detected.analysis,
        detected.found.profiles,
        detected.posts,
        [(0, 1)],
        detected.dictionary,
    )
    return evidence


def test_evidence_in_words_and_aligned_lines():
    copy = later(CRUMBLE, ingredients=["1 lb pears", *reversed(DOUBLED[1:])])
    evidence = evidence_of(CRUMBLE, copy)
    assert describe(evidence)[:2] == [
        "the same 6 of 7 ingredients, all doubled",
        "the same wording",
    ]
    assert describe(evidence)[-1] == "same author, 2 days later"
    assert describe(evidence, "ja")[0] == "材料7品のうち6品が同じ、分量はすべて2倍"
    assert evidence.lines == [
        (0, None, "removed"),
        *((line, 7 - line, "same") for line in range(1, 7)),
        (None, 0, "added"),
    ]


def test_another_variety_is_a_swap_and_a_narrower_name_is_not():
    lists = (
        ["1 cup feta cheese", "2 tbsp butter"],
        ["1 cup goat cheese", "2 tbsp unsalted butter"],
    )
    evidence = evidence_of(*(later(CRUMBLE, ingredients=lines) for lines in lists))
    assert evidence.lines == [(0, 0, "swapped"), (1, 1, "same")]


def test_lines_of_one_family_are_paired_by_their_own_food():
    lists = (["卵 1個", "ゆで卵 2個"], ["ゆでたまご 2個", "玉子 1個"])
    evidence = evidence_of(*(later(CRUMBLE, ingredients=lines) for lines in lists))
    assert evidence.lines == [(0, 1, "same"), (1, 0, "same")]


def test_the_demo_is_sorted_out_as_its_answers_say():
    folder = Path(recipes_site.__file__).with_name("demo")
    table = csv.DictReader((folder / "answers.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    original = {row["id"]: row["copy_of"] for row in table}
    records = [
        r
        for path in sorted(folder.glob("recipes-*.jsonl"))
        for batch in read(path)
        for r in batch.records
    ]
    flagged = {
        records[member.row].id: records[member.original or case.keeper].id
        for case in Detected(records).cases
        for member in case.members
    }
    right = sum(original[copy] == keeper for copy, keeper in flagged.items())
    assert right >= 0.93 * len(flagged)
    assert right >= 0.93 * sum(map(bool, original.values()))


STORY = "My aunt made this on every wet Sunday, and we ate it by the fire while the dog looked on."
SOUP = Record(
    title="Leek Soup",
    ingredients=["3 leeks", "2 potatoes", "1 l chicken stock", "100 ml cream", "1 bay leaf"],
    directions=[
        "Rinse the grit from the leeks, and sweat them under a lid with the bay leaf.",
        "Tip in the potatoes and stock, and let it murmur until nothing resists a fork.",
        "Blend it smooth, and swirl the cream through at the table.",
    ],
    author="u3",
    posted_at=CRUMBLE.posted_at,
)


@pytest.mark.parametrize(
    "changes",
    [
        {"ingredients": []},
        {"ingredients": ["see the video"]},
        {"ingredients": SOUP.ingredients},
        {
            "ingredients": [*CRUMBLE.ingredients, "1 cup cream", "4 mint leaves"],
            "directions": [STORY, *CRUMBLE.directions, *reversed(STORY.split(","))],
        },
    ],
    ids=["no list", "placeholder", "another list", "story"],
)
def test_taken_wording_is_a_copy_whatever_happened_to_the_list(changes):
    taken = later(CRUMBLE, title="Cosy Bake", author="u2", **changes)
    assert Detected([CRUMBLE, taken]).summary()[0] == ("copy", 0, [(1, "copy")])


def test_a_post_that_merges_two_recipes_does_not_join_them():
    merged = later(
        CRUMBLE,
        ingredients=SOUP.ingredients + CRUMBLE.ingredients,
        directions=SOUP.directions + CRUMBLE.directions,
        author="u2",
    )
    detected = Detected([CRUMBLE, SOUP, merged])
    assert detected.found.links[["first", "second"]].tolist() == [(0, 2), (1, 2)]
    assert [member.row for case in detected.cases for member in case.members] == [2]


POSTS_IN_OTHER_SCRIPTS = {
    "Thai": [
        "ตั้งกระทะใส่น้ำมันพอร้อนแล้วเจียวกระเทียมกับพริกจนหอม",
        "ใส่หมูสับลงไปผัดจนสุกแล้วปรุงรสด้วยน้ำปลาและน้ำตาล",
        "โรยใบกะเพราผัดเร็วๆแล้วตักราดข้าวสวยร้อนๆ",
        "สมัยเด็กคุณยายชอบทำจานนี้ให้กินทุกวันอาทิตย์",
    ],
    "Chinese": [
        "五花肉切成方块冷水下锅焯去浮沫捞出沥干",
        "小火把冰糖炒成琥珀色再倒入肉块翻炒上色",
        "加热水没过肉块慢炖四十分钟最后大火收汁",
        "小时候每逢过年外婆都会给我们做这道菜",
    ],
    "Russian": [
        "Разомните творог вилкой, вбейте яйцо и всыпьте немного сахара.",
        "Слепите мокрыми руками небольшие шайбы и обваляйте их в муке.",
        "Жарьте под крышкой до румяной корочки и подавайте со сметаной.",
        "В детстве бабушка готовила это нам каждое воскресенье.",
    ],
}


@pytest.mark.parametrize("language", POSTS_IN_OTHER_SCRIPTS)
def test_taken_wording_is_a_copy_in_any_script(language):
    *steps, story = POSTS_IN_OTHER_SCRIPTS[language]
    original = later(CRUMBLE, days=0, title=steps[0][:6], ingredients=[], directions=steps)
    taken = later(original, title=story[:6], directions=[story, *steps], author="u2")
    other = later(original, directions=[story[::-1], steps[0][::-1]], author="u3")
    assert Detected([original, taken, other]).summary() == [("copy", 0, [(1, "copy")])]


def test_a_translation_is_linked():
    translation = later(
        CRUMBLE,
        title="プラムのクランブル",
        ingredients=[
            "プラム 6個",
            "薄力粉 1カップ",
            "バター 115g",
            "ブラウンシュガー 3/4カップ",
            "オートミール 1/3カップ",
            "シナモン 小さじ2",
            "はちみつ 大さじ1",
        ],
        directions=[
            "プラムを半分に切って皿に並べ、はちみつをかける。",
            "薄力粉にバターをすり込み、砂糖、オートミール、シナモンを混ぜる。",
            "上に散らし、190℃のオーブンで35分焼く。",
        ],
        author="u2",
    )
    [case] = Detected([CRUMBLE, translation]).cases
    assert (case.keeper, case.proposed) == (0, (1,))
