"""The targets that the interfaces' figures are held to."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.speed.figures import LANGUAGES, LARGE, SMALL, Figures, growth_of

MOST_GROWTH = 12
MOST_FOR_JAPANESE = 2


class Target(NamedTuple):
    aim: str
    measured: str
    is_met: bool


def growth(section: str, figures: Figures) -> Iterator[Target]:
    """Names every feature that misses, or else the one that comes nearest."""
    for quantity, name in (("seconds", "time"), ("peak_bytes", "memory")):
        ratios = {
            f"{feature} ({language})": growth_of(costs, language, quantity)
            for feature, costs in figures.items()
            for language in LANGUAGES
        }
        missed = [feature for feature, ratio in ratios.items() if ratio > MOST_GROWTH]
        if any(ratios.values()):
            shown = missed or [max(ratios, key=ratios.__getitem__)]
            yield Target(
                f"{section}: at most {MOST_GROWTH}x the {name} at {LARGE}x the input",
                "; ".join(f"{ratios[feature]:.1f}x, {feature}" for feature in shown),
                not missed,
            )


def japanese(figures: Figures) -> Iterator[Target]:
    """By the time that the larger size adds, so that starting up does not flatter the ratio."""
    for command in ("scan", "import"):
        costs = figures[command]
        en, ja = (costs[each, LARGE].seconds - costs[each, SMALL].seconds for each in LANGUAGES)
        aim = f"{command}: a Japanese recipe costs at most {MOST_FOR_JAPANESE}x an English one"
        yield Target(aim, f"{ja / en:.2f}x", ja <= MOST_FOR_JAPANESE * en)
