"""Matches in their surroundings into links and campaigns, for a scan, a run and a check alike."""

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.context.campaigns import find_farms, find_rings, find_serial_copiers
from recipes_site.detection.context.formulas import following_odds
from recipes_site.detection.context.surroundings import Surroundings
from recipes_site.detection.findings import LINK, TAKEN, Flag, Suspicion
from recipes_site.detection.options import Options


def judge(
    matches: NDArray[np.void], around: Surroundings, options: Options
) -> tuple[NDArray[np.void], list[Flag]]:
    """The links, and the flags of the campaigns. A recipe is in one campaign at most."""
    chances = chances_of(matches, around)
    farms = find_farms(around)
    farmed = [row for flag in farms for row in (flag.row, flag.original) if row is not None]
    others = chances * ~(np.isin(matches["earlier"], farmed) | np.isin(matches["later"], farmed))
    rings = find_rings(matches, others, around, options.sensitivity.threshold)
    flags = [*find_serial_copiers(matches, chances, around), *rings, *farms]
    return links_of(matches, chances, options), sorted({f.row: f for f in flags}.values())


def chances_of(matches: NDArray[np.void], around: Surroundings) -> NDArray[np.float64]:
    """How likely it is that each match's later recipe follows another author's earlier one."""
    chances = np.exp(-np.logaddexp(0, -following_odds(matches, around)))
    taken = np.isin(matches["suspicion"], TAKEN)
    return np.maximum(chances, matches["score"] * taken)


def links_of(
    matches: NDArray[np.void], chances: NDArray[np.float64] | float, options: Options
) -> NDArray[np.void]:
    """A LINK for each match that is a copy or a tweak. A rare formula makes even a weak one so."""
    links, threshold = np.empty(len(matches), LINK), options.sensitivity.threshold
    links["first"] = np.minimum(matches["earlier"], matches["later"])
    links["second"] = np.maximum(matches["earlier"], matches["later"])
    is_weak = matches["score"] < threshold
    links["score"] = np.where(is_weak, chances, matches["score"])
    links["is_copy"] = matches["is_copy"]
    by_formula = Suspicion.FORMULA * np.greater_equal(chances, threshold)
    links["suspicion"] = np.where(matches["suspicion"], matches["suspicion"], by_formula)
    return links[links["score"] >= threshold]
