"""What a scan found, as the lines of CASES.jsonl and GROUPS.jsonl."""

from collections.abc import Iterator
from typing import Any

from food_db.dictionary import Dictionary
from food_db.text.characters import language_of
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.cases.building import Case
from recipes_site.detection.cases.evidence import gather_evidence
from recipes_site.detection.cases.output import case_line, member_pairs
from recipes_site.detection.pipeline import Detection
from recipes_site.scanning.collection import Collection


def case_lines(
    cases: list[Case], collection: Collection, found: Detection, dictionary: Dictionary
) -> Iterator[dict[str, Any]]:
    evidence = iter(
        gather_evidence(
            collection.records,
            collection.analysis,
            found.profiles,
            collection.posts,
            member_pairs(cases),
            dictionary,
        )
    )
    return (case_line(case, collection.ids, evidence, dictionary) for case in cases)


def group_lines(
    collection: Collection, found: Detection, dictionary: Dictionary
) -> Iterator[dict[str, Any]]:
    """Dishes and equipment are named in each recipe's own language."""
    dishes, close = found.clustering
    places = zip(dishes.tolist(), close.groups.tolist(), close.clusters.tolist(), strict=True)
    for row, (dish, group, cluster) in enumerate(places):
        language = language_of(collection.records[row].title)
        yield {
            "id": collection.ids[row],
            "dish": None if dish == NO_TERM else dictionary[dish].name(language),
            "group": group,
            "cluster": cluster,
            "equipment": [
                dictionary[term].name(language) for term in found.equipment.row(row).tolist()
            ],
        }
