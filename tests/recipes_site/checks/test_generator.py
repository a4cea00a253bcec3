from collections import Counter
from itertools import islice

from benchmarks.generator import COPY_KINDS, TWEAK_KINDS, generate
from food_db.text.characters import language_of


def test_a_seed_gives_one_varied_corpus_with_its_answers():
    corpus = list(islice(generate(3), 2000))
    assert list(islice(generate(3), 100)) == corpus[:100] != list(islice(generate(4), 100))
    assert {each.kind for each in corpus} == {"honest", *COPY_KINDS, *TWEAK_KINDS}
    assert min(Counter(language_of(each.record.title) for each in corpus).values()) > 800

    honest = {each.record.id: each.record for each in corpus if each.kind == "honest"}
    assert len({tuple(record.ingredients) for record in honest.values()}) == len(honest)
    for record, copy_of, kind in corpus:
        if copy_of:
            assert honest[copy_of].posted_at < record.posted_at
            changed = set(record.ingredients) - set(honest[copy_of].ingredients)
            assert kind in ("scale", "respell") or len(changed) == (kind == "swap")
