"""The shards of each stage: the steps of `detection.pipeline.detect`, on a part of the recipes.

A shard reads what earlier stages stored and returns what it made, so it can be repeated freely.
"""

from collections.abc import Callable
from functools import partial

from recipes_site.runs.models import Run, Stage
from recipes_site.runs.stages import clusters, pairs, reading
from recipes_site.runs.stages.product import Product

Step = Callable[[Run], Product]


def shard_count(run: Run) -> int:
    return len(_steps(run))


def work(run: Run, number: int) -> Product:
    return _steps(run)[number](run)


def _steps(run: Run) -> list[Step]:
    """The longest come first, so that the workers end together."""
    match run.stage:
        case Stage.SELECTION:
            return [reading.select_recipes]
        case Stage.ANALYSIS:
            return _each(reading.read_block, run.n_blocks)
        case Stage.GROUPS:
            return [clusters.form_groups, reading.list_recipes]
        case Stage.CLUSTERS:
            joins, batches = (
                _each(step, run.n_parts) for step in (pairs.join, clusters.divide_batch)
            )
            return [pairs.count_statistics, *joins, *batches]
        case Stage.CANDIDATES:
            return [*_each(pairs.choose_closest, run.n_parts), clusters.lay_out]
        case Stage.VERIFICATION:
            return _each(pairs.verify_part, run.n_parts)
        case _:
            return [pairs.judge_matches]


def _each(step: Callable[..., Product], count: int) -> list[Step]:
    return [partial(step, number=number) for number in range(count)]
