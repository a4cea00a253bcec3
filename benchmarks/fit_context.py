"""Fit the odds that a recipe follows another's formula, and rewrite context/weights.json.

python -m benchmarks.fit_context
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.data.spam import WRITTEN, Site, lines_of, whole_site
from recipes_site.detection.context.formulas import unexplained
from recipes_site.detection.context.matches import by_other_authors, closeness_features, match_pairs
from recipes_site.detection.context.weights import SHIPPED, ContextWeights, context_weights
from recipes_site.detection.options import Options
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.verifier import BIAS

# "related" is the verifier's log odds.
FEATURES = ("related", "size", "few amounts far", "no other settings", "large site")

_REWORDED = ("rewritten", "translated", "serial", "padded")
# Real recipes that share more wording may well be copies, so they are left out.
_OWN_WORDING = 0.15
# A pair of real recipes weighs 1.
_COPY_WEIGHT, _HONEST_WEIGHT = 30, 60


class Examples(NamedTuple):
    features: NDArray[np.float64]  # FEATURES, then the rarity
    follows: NDArray[np.bool_]
    weights: NDArray[np.float64]
    later: NDArray[np.int32]


def examples_of(site: Site) -> Examples:
    """Each reworded copy with its original, and the candidates among honest and real recipes."""
    pairs, around = site.candidates()
    copies = [
        sorted((site.rows[line["copy_of"]], row))
        for row, line in enumerate(site.lines)
        if line.get("group") in _REWORDED and line["copy_of"] in site.rows
    ]
    pairs, places = np.unique(
        np.vstack([copies, pairs]).astype(np.int32), axis=0, return_index=True
    )
    matches = match_pairs(site.profiles, site.posts, pairs, Options())
    found, follows = compare(site.profiles, site.posts, pairs), places < len(copies)
    wants = np.array([line.get("want", "") for line in site.lines])
    honest = np.isin(wants[pairs], ("", "honest")).all(axis=1) & (
        found["containment"] < _OWN_WORDING
    )
    kept = follows | honest & by_other_authors(matches, site.posts)
    features = closeness_features(found, matches["score"], site.profiles)
    rarity = np.log1p(unexplained(matches, around, np.where(kept, -1, np.inf)))
    weights = np.select(
        [follows, wants[matches["later"]] == "honest"], [_COPY_WEIGHT, _HONEST_WEIGHT], 1
    )
    matrix = np.column_stack([*(features[name] for name in FEATURES), rarity])
    return Examples(matrix[kept], follows[kept], weights[kept], matches["later"][kept])


def training_examples(whole: Site) -> Examples:
    """On a large site and on a small one, where little is known of what is common."""
    parts: Sequence[Examples] = [examples_of(whole), examples_of(Site(lines_of(WRITTEN)))]
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit(examples: Examples) -> ContextWeights:
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(examples.features, examples.follows, examples.weights)
    *closeness, rarity, bias = np.append(model.coef_, model.intercept_).round(3).tolist()
    named = dict(zip(FEATURES, closeness, strict=True)) | {BIAS: bias}
    return replace(context_weights(), closeness=named, rarity=rarity)


def main() -> None:
    weights = fit(training_examples(whole_site()))
    SHIPPED.write_text(json.dumps(asdict(weights), indent=2) + "\n", "utf-8")
    print(SHIPPED.read_text("utf-8"), end="")


if __name__ == "__main__":
    main()
