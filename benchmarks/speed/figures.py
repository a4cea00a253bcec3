"""What a feature costs in each language and at each size, and the table that shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.harness.measuring import print_table

LANGUAGES = ("en", "ja")
SMALL, LARGE = SCALES = (1, 10)


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int = 0  # 0 where no process is measured
    peer: str = ""
    peer_seconds: float = 0

    def beside(self, peer: str, seconds: float) -> "Cost":
        return self._replace(peer=peer, peer_seconds=seconds)


Measured = Iterator[tuple[str, Cost]]
Costs = dict[tuple[str, int], Cost]  # by language and scale
Figures = dict[str, Costs]  # by feature


def growth_of(costs: Costs, language: str, quantity: str) -> float:
    """How many times the larger size's `quantity` is the smaller's; 0 if it is not measured."""
    small, large = (getattr(costs[language, scale], quantity) for scale in SCALES)
    return large / small if small else 0


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def mebibytes(n_bytes: int) -> str:
    return f"{n_bytes / 2**20:,.0f}"


def print_figures(title: str, figures: Figures, size: int) -> None:
    """Columns that no feature fills are left out."""
    rows = [{"feature": feature} | _cells(costs) for feature, costs in figures.items()]
    header = [column for column in rows[0] if any(row[column] for row in rows)]
    print_table(
        f"{title}. {size:,} → {LARGE * size:,} recipes; pairs are English / Japanese.",
        header,
        [[row[column] for column in header] for row in rows],
    )


def _cells(costs: Costs) -> dict[str, str]:
    def growths(quantity: str) -> str:
        ratios = [growth_of(costs, language, quantity) for language in LANGUAGES]
        return " / ".join(f"{ratio:.1f}" for ratio in ratios if ratio)

    times = {
        f"{language}, ms": " → ".join(milliseconds(costs[language, s].seconds) for s in SCALES)
        for language in LANGUAGES
    }
    large = [costs[language, LARGE] for language in LANGUAGES]
    return times | {
        "growth": growths("seconds"),
        "peak MiB": " / ".join(mebibytes(each.peak_bytes) for each in large if each.peak_bytes),
        "its growth": growths("peak_bytes"),
        "peer": large[0].peer,
        "time ÷ peer's": " / ".join(f"{c.seconds / c.peer_seconds:.2f}" for c in large if c.peer),
    }
