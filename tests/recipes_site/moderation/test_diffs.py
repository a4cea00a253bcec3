from html import unescape

from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from recipes_site.moderation.comparing.diffs import diff_steps, diff_words


def test_english_differs_by_word():
    assert diff_words("Bake the apple pie", "bake the big pear pie") == (
        "Bake the <del>apple</del> pie",
        "bake the <ins>big pear</ins> pie",
    )


def test_japanese_differs_by_word_but_not_by_width():
    assert diff_words("豚肉を５分炒める", "牛肉を5分炒める") == (
        "<del>豚肉</del>を５分炒める",
        "<ins>牛肉</ins>を5分炒める",
    )


def test_steps_that_were_only_split_do_not_differ():
    assert diff_steps(["Mix. Bake."], ["Mix.", "Bake."]) == (["Mix. Bake."], ["Mix.", "Bake."])


@given(st.lists(st.text("ab <>&{}'\n1/なす豚肉ー々"), min_size=2, max_size=2))
def test_text_stays_text(texts):
    assert [unescape(strip_tags(html)) for html in diff_words(*texts)] == texts
