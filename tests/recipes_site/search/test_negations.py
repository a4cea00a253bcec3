import pytest

from food_db.dictionary import load_dictionary
from recipes_site.search.hits.query import parse_query
from recipes_site.search.vocabulary import vocabulary_of

# What was typed > how it is read. A word with ? is left out by its spelling alone.
READINGS = """
cake without eggs or butter > cake -eggs -butter
cake without eggs, milk, and sour cream > cake -eggs -milk -sour cream
cake without eggs milk > cake -eggs -milk
cake without eggs with butter > cake butter -eggs
cake without eggs and with cherries > cake cherries -eggs
cake with no eggs and no milk > cake -eggs -milk
salad without any fresh tomatoes > salad -tomatoes
salad w/o onion > salad -onion
no egg chocolate cake > chocolate cake -egg
no nuts, cookies > cookies -nuts
No Eggs No Butter brownies > brownies -Eggs -Butter
egg-free cake > cake -egg
chocolate egg free cake > chocolate cake -egg
egg and dairy free cake > cake -egg -dairy
egg-, nut- and gluten-free cake > cake -egg -nut -gluten
gluten free sugar free muffins > muffins -gluten -sugar
eggless brownies > brownies -egg
non-dairy smoothie > smoothie -dairy
soup free from celery > soup -celery
curry but not chicken > curry -chicken
cookies without tree nuts > cookies -tree nuts
cookies -eggs,milk > cookies -eggs -milk
cookies -eggs, -milk > cookies -eggs -milk
soup without zorb > soup -zorb?
soup -zorb > soup -zorb?
soup without zorb or leeks > soup -zorb? -leeks
cake without a mixer > cake -mixer
no-bake cookies > no-bake cookies
no knead bread > knead bread
free range chicken > range chicken
cake not too sweet > cake not too sweet
boneless chicken > boneless chicken
mac and cheese without milk > mac and cheese -milk
卵 なし クッキー > クッキー -卵
卵なしクッキー > クッキー -卵
卵なしで作るクッキー > クッキー -卵
クッキー　卵無し　バター不使用 > クッキー -卵 -バター
卵・牛乳 なし ケーキ > ケーキ -卵 -牛乳
卵 牛乳 なし ケーキ > ケーキ -卵 -牛乳
かぼちゃ 卵 なし ケーキ > かぼちゃ ケーキ -卵
卵と牛乳を使わないプリン > プリン -卵 -牛乳
卵も牛乳も使わないプリン > プリン -卵 -牛乳
卵乳小麦不使用 クッキー > クッキー -卵 -乳 -小麦
卵、くるみ、ごま抜き パン > パン -卵 -くるみ -ごま
ハンバーグ玉ねぎ抜き > ハンバーグ -玉ねぎ
ハンバーグ パン粉 なし > ハンバーグ -パン粉
ねぎ以外 味噌汁 > 味噌汁 -ねぎ
卵アレルギー ケーキ > ケーキ -卵
グルテンフリー パン > パン -グルテン
ノンオイル ドレッシング > ドレッシング -オイル
乳製品なしのシチュー > シチュー -乳製品
らっかせい なし カレー > カレー -らっかせい
豚肉、卵なし > 豚肉 -卵
カレー ゾルブ抜き > カレー -ゾルブ?
ケーキ なし > ケーキ 梨
なしのタルト > 梨 タルト
洋なし タルト > 洋なし タルト
おもてなし サラダ > おもてなし サラダ
火を使わない おやつ > 火を使わない おやつ
ぶたばらにくのすーぷ > 豚バラ肉 すーぷ
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_negations_as_cooks_type_them(line):
    typed, meant = line.split(" > ")
    query = parse_query(typed, vocabulary_of(load_dictionary()))
    left_out = [f"-{each.text}{'' if each.is_known else '?'}" for each in query.exclusions]
    assert " ".join([word.text for word in query.words] + left_out) == meant
