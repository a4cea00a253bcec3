"""What is proposed of written spam and honest posts among real recipes, and what each part adds.

python -m benchmarks.spam [POSTS.jsonl]
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from benchmarks.data.corpora import data_path
from benchmarks.data.spam import REAL, Site, lines_of
from benchmarks.harness.measuring import print_table
from food_db.dictionary import load_dictionary
from recipes_site.detection.cases.building import Case, build_cases
from recipes_site.detection.context.judging import judge
from recipes_site.detection.context.matches import match_pairs
from recipes_site.detection.findings import CAMPAIGNS, Flag, Suspicion
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of


def ablations(site: Site) -> dict[str, list[Case]]:
    posts, dictionary, options = site.posts, load_dictionary(), Options()
    whole = detect(site.analysis, posts, dictionary, options)
    single: list[Flag] = [flag for flag in whole.flags if flag.kind not in CAMPAIGNS]

    pairs, around = site.candidates(clustered=False)
    links, campaigns = judge(match_pairs(site.profiles, posts, pairs, options), around, options)
    unknown = posts_of((None, "", None) for _ in site.lines)
    every_link = whole.links.copy()
    every_link["suspicion"] = np.maximum(every_link["suspicion"], Suspicion.ALIKE)
    return {
        "niban": whole.cases(posts),
        "without the clusters": build_cases(links, posts, single + campaigns),
        "without authors and times": detect(site.analysis, unknown, dictionary, options).cases(
            unknown
        ),
        "every link proposed, no campaigns": build_cases(every_link, posts, single),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("posts", nargs="?", type=Path, help="default: spam.jsonl.gz of the data")
    posts = lines_of(parser.parse_args().posts or data_path("spam.jsonl.gz"))
    real = [line for name in REAL for line in lines_of(data_path(name))]
    site, rows = Site(real + sorted(posts, key=lambda post: post["posted_at"])), []
    for name, cases in ablations(site).items():
        proposed = {row for case in cases for row in case.proposed if row < len(real)}
        figures = site.figures(cases) | {"real recipes proposed": len(proposed) / len(real)}
        rows.append([name, *figures.values()])
    print_table(f"{len(posts)} posts among {len(real):,} recipes", ["method", *figures], rows)


if __name__ == "__main__":
    main()
