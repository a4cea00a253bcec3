import pytest

from recipes_site.detection.findings import Flag, Kind
from recipes_site.detection.flags.thin import Thin
from recipes_site.errors import UserError
from recipes_site.recipes.record import Record
from tests.support.detecting import CRUMBLE, Detected

CAKE = ["2 cups flour", "1 cup sugar", "3 eggs", "1/2 cup butter"]
STEW = ["豚肉 200g", "じゃがいも 2個", "玉ねぎ 1個", "醤油 大さじ2"]


@pytest.mark.parametrize(
    ("ingredients", "directions", "reason"),
    [
        (CAKE, [], Thin.NO_STEPS),
        (CAKE, ["So good! My kids love it."], Thin.NO_COOKING),
        (CAKE, ["Just mix."], Thin.LEFT_RAW),
        (CAKE, ["Mix and bake."], Thin.LEFT_RAW),
        (CAKE, ["Follow the directions on the box."], Thin.EVASIVE),
        (
            CAKE,
            ["Boil the spaghetti for 9 minutes and toss with the shrimp."],
            Thin.UNRELATED_STEPS,
        ),
        (STEW, ["詳しくはブログを見てね♪"], Thin.EVASIVE),
        (STEW, ["全部混ぜるだけ！"], Thin.LEFT_RAW),
        (CAKE, ["Mix everything and bake at 350 F for 30 minutes."], Thin.NO),
        (STEW, ["材料を鍋に入れて20分煮る。"], Thin.NO),
        (["豆腐 1丁", "ねぎ 少々", "醤油 少々"], ["豆腐にねぎをのせ、醤油をかける。"], Thin.NO),
        (["1 tsp salt", "1 tsp paprika", "1 tsp cumin"], ["Rub on chicken or pork."], Thin.NO),
        (["2 tbsp honey", "2 tbsp mustard"], ["Whisk together."], Thin.NO),
        (
            ["8 oz pasta", "2 tbsp pesto"],
            ["Cook the pasta as directed, drain, and toss with the pesto."],
            Thin.NO,
        ),
    ],
)
def test_thin_posts(ingredients, directions, reason):
    post = Record(title="", ingredients=ingredients, directions=directions)
    flags = [Flag(1, Kind.THIN, reason.name)] if reason else []
    assert Detected([CRUMBLE, post]).found.flags == flags


def test_a_source_without_steps_does_not_flood_the_queue():
    stepless = Record(title="味噌汁", ingredients=["味噌"])
    assert not Detected([stepless] * 5).found.flags
    mixed = [stepless] * 30 + [CRUMBLE] * 300 + [stepless]
    assert [flag.row for flag in Detected(mixed).found.flags] == [330]


BRAISE = Record(title="角煮", ingredients=STEW, directions=["豚肉を切り、圧力鍋で20分加圧する。"])


def test_equipment_is_a_tag_unless_the_site_wants_cases():
    tagged = Detected([CRUMBLE, BRAISE])
    assert [tagged.dictionary[term].en for term in tagged.found.equipment.row(1)] == [
        "pressure cooker"
    ]
    assert (tagged.found.equipment.lengths().tolist(), tagged.cases) == ([0, 1], [])
    assert Detected([CRUMBLE, BRAISE], equipment_cases=True).summary() == [("equipment", 1, [])]


def test_a_site_chooses_which_equipment_counts():
    assert Detected([BRAISE], equipment=("bread machine",), equipment_cases=True).cases == []
    with pytest.raises(UserError, match="no equipment named"):
        Detected([BRAISE], equipment=("time machine",))
