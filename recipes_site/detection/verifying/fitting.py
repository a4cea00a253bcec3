"""Fitting the verifier's weights to labelled pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from recipes_site.detection.verifying.features import features_of
from recipes_site.detection.verifying.verifier import BIAS, Verifier, Weights

_FOLDS = 5
_SURE = 300  # log odds, beyond which they would overflow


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
    routes = start.routes(examples.comparisons)
    related = examples.take(examples.related)
    return replace(
        start,
        **_fit(start, routes, examples, examples.related, pull),
        **_fit(start, {"copy": related.related}, related, related.is_copy, pull),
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


def _fit(
    start: Verifier,
    routes: dict[str, NDArray[np.bool_]],
    examples: Examples,
    truth: NDArray[np.bool_],
    pull: float,
) -> dict[str, Weights]:
    """Logistic regression on the log of the summed odds of the routes that have a say."""
    routes = {route: rows for route, rows in routes.items() if rows.any()}
    if not routes:
        return {}
    has_say = np.column_stack(list(routes.values()))
    judged = np.asarray(has_say.any(axis=1))
    has_say, truth, examples = has_say[judged], truth[judged], examples.take(judged)
    features = features_of(examples.comparisons) | {BIAS: np.ones(len(truth))}
    slots = [(route, name) for route in routes for name in getattr(start, route)]
    columns = np.column_stack([features[name] for _, name in slots])
    route_of = np.array([[route == each for each in routes] for route, _ in slots], float)
    initial = np.array([getattr(start, route)[name] for route, name in slots])
    # The search runs on standardised features, as the pull is meant for those.
    is_bias = np.array([name == BIAS for _, name in slots])
    means, spreads = columns.mean(axis=0) * ~is_bias, columns.std(axis=0) + 0.03
    spreads[is_bias] = 1
    plain = (np.eye(len(slots)) - (route_of @ route_of.T) * np.outer(is_bias, means)) / spreads
    columns, initial = (columns - means) / spreads, np.linalg.solve(plain, initial)
    pulls = pull * np.where(is_bias, 1e-3, 1)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(np.clip(columns @ (route_of * weights[:, None]), -_SURE, _SURE)) * has_say
        total, drift = odds.sum(axis=1), weights - initial
        value = examples.weights @ (np.log1p(total) - truth * np.log(total))
        errors = odds * (examples.weights * (1 / (1 + total) - truth / total))[:, None]
        slopes = (columns.T @ errors * route_of).sum(axis=1)
        return value + pulls @ drift**2, slopes + 2 * pulls * drift

    bounds = [(None if free else 0, None) for free in is_bias]
    fitted = plain @ minimize(loss, initial, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = dict(zip(slots, fitted.round(3).tolist(), strict=True))
    return {
        route: {name: weights[route, name] for name in getattr(start, route)} for route in routes
    }
