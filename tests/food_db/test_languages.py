import sys
from types import SimpleNamespace

import pytest

from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from food_db.posts import Text
from food_db.text import japanese

# Two different steps in each language.
STEPS = [
    ("Tumis bumbu halus sampai harum, lalu masukkan ayam", "Rebus air dengan gula merah"),
    ("양파를 잘게 썰어 팬에 볶아 주세요", "끓는 물에 국수를 넣고 삶는다"),
    ("ตั้งกระทะใส่น้ำมันแล้วผัดกระเทียมให้หอม", "ต้มน้ำให้เดือดแล้วใส่กุ้ง"),
    ("将鸡肉切块，放入热油中炒至变色", "把面条煮熟后捞出过凉水"),
    ("Нарежьте лук и обжарьте его на масле", "Сварите картофель до готовности"),
    ("قطعي البصل ثم اقليه في الزيت الساخن", "اسلقي الأرز مع قليل من الملح"),
    ("प्याज को बारीक काटकर तेल में भूनें", "चावल धोकर पानी डालें और पकाएं"),
    ("Couper les oignons puis les faire revenir", "Battre les oeufs avec le sucre"),
]


@pytest.mark.parametrize(("step", "other"), STEPS)
def test_any_language_has_a_wording_but_is_not_readable(step, other):
    posts = [Text("", [], [text]) for text in (step, f"{step.upper()}!", other)]
    analysis = analyze(posts, load_dictionary())
    first, copy, unrelated = (analysis.wordings.row(row).tolist() for row in range(3))
    assert first == copy
    assert len(first) >= 5 > 2 * len(set(first) & set(unrelated))
    assert not analysis.is_readable.any()


def test_the_vowel_marks_of_arabic_are_optional():
    posts = [Text("", [], [text]) for text in ("قَطِّعِي البَصَـل", "قطعي البصل")]
    wordings = analyze(posts, load_dictionary()).wordings
    assert wordings.row(0).tolist() == wordings.row(1).tolist()


@pytest.mark.parametrize("step", ["My grandma never told anyone how she did it", "asdf", "完成"])
def test_a_post_that_says_nothing_is_still_readable(step):
    post = Text("Pancakes", ["1 cup flour", "2 eggs", "ベーコン 2枚"], [step])
    assert analyze([post], load_dictionary()).is_readable.all()


def test_mecab_ignores_the_package_unidic(monkeypatch, tmp_path):
    unidic = SimpleNamespace(DICDIR=str(tmp_path), VERSION="0")
    monkeypatch.setitem(sys.modules, "unidic", unidic)
    assert "unidic_lite" in japanese._new_tagger().dictionary_info().filename
