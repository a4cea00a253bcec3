"""Loading, or on first use compiling, the kernels before a visitor or a job needs them."""

from food_db.analyzer import analyze_and_read
from recipes_site.checks import warming as checks
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of
from recipes_site.detection.warming import detection_compiled_aside
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.record import Record
from recipes_site.search.browsing.differences import listed_foods, match_foods
from recipes_site.search.grouping.inference import features
from recipes_site.search.index import entries
from recipes_site.search.index.updating import index_prepare
from recipes_site.search.results import recipes_search
from recipes_site.search.vocabulary import vocabulary_of

_SAMPLES = [
    Record(title="カレー", ingredients=[f"{food} 2個"], directions=[f"{food}を3分炒める。"])
    for food in ("なす", "なす", "トマト", "卵")
] + [Record(title="Coupon", directions=["Buy now at https://shop.example"])]


def warm_up() -> None:
    """It works on samples, since the site may be empty now and full a minute later."""
    dictionary, posts = site_dictionary(), posts_of((None, "", None) for _ in _SAMPLES)
    with detection_compiled_aside():
        analysis, reading = analyze_and_read(_SAMPLES, dictionary)
        indexed = index_prepare(analysis, reading, dictionary)
        packed = entries.pack(indexed.facts, indexed.digests, indexed.numbering.pk)
        _, digests = entries.unpack(packed, vocabulary_of(dictionary))
        features(digests, dictionary)
        foods = listed_foods(analysis.foods.row(0), vocabulary_of(dictionary))
        match_foods(foods, foods, dictionary)
    found = detect(analysis, posts, dictionary, Options())
    found.cases(posts)
    found.clustering.close.top_columns()
    recipes_search(_SAMPLES[0].title, language="en", limit=1)
    # This comes last because it closes the connection.
    checks.warm_up()
