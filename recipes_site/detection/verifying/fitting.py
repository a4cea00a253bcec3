"""Fitting the verifier's weights to labelled pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from recipes_site.detection.verifying.features import Features, features_of, has_directions
from recipes_site.detection.verifying.verifier import BIAS, Verifier, Weights

_FOLDS = 5


@dataclass(frozen=True)
class Examples:
    comparisons: NDArray[np.void]
    related: NDArray[np.bool_]
    is_copy: NDArray[np.bool_]
    weights: NDArray[np.float64]

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(
            self.comparisons[rows], self.related[rows], self.is_copy[rows], self.weights[rows]
        )


def fit_verifier(examples: Examples, start: Verifier, pull: float) -> Verifier:
    """Weights for the features that `start` names, drawn towards its own by `pull`.

    A route without examples keeps the weights that it had. No weight is negative, so that a
    pair never scores lower for being more alike.
    """
    read = has_directions(examples.comparisons)
    whole, lists, related = (examples.take(rows) for rows in (read, ~read, examples.related))
    return Verifier(
        *_fit_routes([start.by_wording, start.by_cooking], whole, whole.related, pull),
        *_fit_routes([start.by_list], lists, lists.related, pull),
        *_fit_routes([start.copy], related, related.is_copy, pull),
    )


def fit_folds(
    examples: Examples, groups: NDArray[np.integer], start: Verifier, pull: float
) -> Iterator[tuple[NDArray[np.bool_], Verifier]]:
    """For cross-validation: each fifth of the examples, with a verifier fitted on the rest.

    Examples of one group, such as the pairs of one case, are never parted.
    """
    distinct, group_of = np.unique(groups, return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(distinct))[group_of] % _FOLDS
    for fold in range(_FOLDS):
        yield folds == fold, fit_verifier(examples.take(folds != fold), start, pull)


def _fit_routes(
    routes: Sequence[Weights], examples: Examples, truth: NDArray[np.bool_], pull: float
) -> list[Weights]:
    """Logistic regression on the log of the routes' summed odds."""
    features = features_of(examples.comparisons) | {BIAS: np.ones(len(truth))}
    slots = [(number, name) for number, route in enumerate(routes) for name in route]
    columns = _matrix(features, [name for _, name in slots])
    route_of = np.eye(len(routes))[[number for number, _ in slots]]
    initial = np.array([routes[number][name] for number, name in slots])
    # Features differ in range, and the pull is meant for standardised ones.
    pulls = pull * (columns.var(axis=0) + 1e-3) if len(truth) else np.ones(len(slots))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        sums = columns * weights @ route_of
        odds = np.logaddexp.reduce(sums, axis=1)
        errors = examples.weights * (expit(odds) - truth)
        shares = np.exp(sums - odds[:, None]) @ route_of.T
        value = examples.weights @ (np.logaddexp(0, odds) - truth * odds)
        drift = weights - initial
        return value + pulls @ drift**2, errors @ (shares * columns) + 2 * pulls * drift

    bounds = [(None if name == BIAS else 0, None) for _, name in slots]
    fitted = minimize(loss, initial, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = dict(zip(slots, fitted.round(3).tolist(), strict=True))
    return [{name: weights[number, name] for name in route} for number, route in enumerate(routes)]


def _matrix(features: Features, names: Sequence[str]) -> NDArray[np.float64]:
    return np.column_stack([features[name] for name in names])
