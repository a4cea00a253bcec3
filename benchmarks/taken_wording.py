"""Real recipes stolen by a script, in four languages: how many are proposed with their original.

python -m benchmarks.taken_wording [SEED]
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from random import Random
from statistics import mean

from benchmarks.data.corpora import data_path
from benchmarks.data.spam import Line, Site, lines_of
from benchmarks.harness.measuring import print_table
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect

_CORPORA = ("en-bbc.jsonl.gz", "ja-steps.jsonl.gz", "other-languages.jsonl.gz")
_THEFTS, _FEWEST_STEPS = 30, 4  # of each trick in each language; of a recipe that is stolen

# From the stolen recipe, another recipe and some padding: the list and the steps of the post.
Trick = Callable[[Line, Line, list[str]], tuple[list[str], list[str]]]
TRICKS: dict[str, Trick] = {
    "no list": lambda ours, _, __: ([], ours["directions"]),
    "another list": lambda ours, other, _: (other["ingredients"], ours["directions"]),
    "padded": lambda ours, other, padding: (
        ours["ingredients"] + other["ingredients"][:3],
        padding[:3] + ours["directions"] + padding[3:],
    ),
    "padded, no list": lambda ours, _, padding: (
        [],
        padding[:3] + ours["directions"] + padding[3:],
    ),
    "merged": lambda ours, other, padding: (
        ours["ingredients"] + other["ingredients"],
        ours["directions"] + padding,
    ),
    "split": lambda ours, _, __: (
        _second_half(ours["ingredients"]),
        _second_half(ours["directions"]),
    ),
    "one step": lambda ours, _, __: (ours["ingredients"][::-1], [" ".join(ours["directions"])]),
}


def _second_half(lines: list[str]) -> list[str]:
    return lines[len(lines) // 2 :]


def _language(line: Line, corpus: str) -> str:
    if not corpus.startswith("other"):
        return corpus[:2]
    return "ko" if any("가" <= letter <= "힣" for letter in line["title"]) else "id"


def robbed_site(random: Random) -> Site:
    real, stealable = [], defaultdict(list)
    for corpus in _CORPORA:
        for line in lines_of(data_path(corpus)):
            real.append(line)
            if len(line.get("directions", ())) >= _FEWEST_STEPS:
                stealable[_language(line, corpus)].append(line)
    posts: list[Line] = []
    for language, lines in stealable.items():
        random.shuffle(lines)
        for name, trick in list(TRICKS.items()) * _THEFTS:
            ours, other = lines.pop(), random.choice(lines)
            # Other recipes' steps, backwards, stand in for a story that nobody else has told.
            padding = [
                step[::-1] for each in random.sample(lines, 2) for step in each["directions"][:3]
            ]
            ingredients, directions = trick(ours, other, padding)
            posts.append(
                {"id": f"theft {len(posts)}", "author": f"thief {len(posts)}", "want": "spam"}
                | {"title": other["title"], "ingredients": ingredients, "directions": directions}
                | {"language": language, "group": name, "copy_of": ours["id"]}
                | {"posted_at": "2026-06-01T00:00:00Z"}
            )
    return Site(real + posts)


def main(seed: int) -> None:
    site = robbed_site(Random(seed))
    found = detect(site.analysis, site.posts, load_dictionary(), Options())
    missed = site.mistakes(found.cases(site.posts))
    languages = sorted({language for language, _, _ in missed})
    rows = [
        [name, *(1 - mean(missed[each, "spam", name]) for each in languages)] for name in TRICKS
    ]
    print_table("Thefts caught", ["trick", *languages], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
