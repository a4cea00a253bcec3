import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from food_db.text.characters import normalise


@given(st.text("aeかハｶﾊﾞﾟ\u3099\u309a\u0301\u0323（１\u3000㌘é。", max_size=120))
def test_normalising_is_nfkc_wherever_the_runs_fall(text):
    assert normalise(text) == unicodedata.normalize("NFKC", text)


def test_what_nfkc_would_misread():
    assert normalise("1½ cups ①350ºF") == "1 1⁄2 cups  350°F"
