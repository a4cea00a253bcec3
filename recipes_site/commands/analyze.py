"""Show the concepts, amounts and unknown words that the analyzer finds in each text."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from food_db.dictionary import Dictionary
from food_db.explain import explain
from food_db.text.characters import language_of
from food_db.text.lexicon import Field
from recipes_site.dictionary.files import add_dictionary_argument, dictionary_from


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", metavar="TEXT")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each text")
    parser.add_argument(
        "--field",
        choices=[field.name.lower() for field in Field],
        help="what the texts are (default: an ingredient if it has an amount, otherwise a title)",
    )
    add_dictionary_argument(parser)


def run(args: Namespace) -> None:
    field = Field[args.field.upper()] if args.field else None
    dictionary = dictionary_from(args)
    for text in args.texts:
        found = _describe(text, dictionary, field)
        print(json.dumps(found, ensure_ascii=False) if args.json else _readable(found))


def _describe(text: str, dictionary: Dictionary, field: Field | None) -> dict[str, Any]:
    explanation, language = explain(text, dictionary, field), language_of(text)
    concepts = []
    for concept in explanation.concepts:
        lineage = dictionary.lineage(dictionary.terms[concept.key])
        name, *broader = (dictionary[term].name(language) for term in lineage)
        names = {"ja": concept.ja, "en": concept.en}
        concepts.append(
            {"name": name, "class": concept.category.label, **names, "broader": broader}
        )
    return {
        "text": text,
        "field": explanation.field.name.lower(),
        "concepts": concepts,
        "amounts": [{"value": round(n, 2), "unit": unit} for n, unit in explanation.quantities],
        "unknown": explanation.unknown,
        "sizzle": explanation.sizzle,
    }


def _readable(found: dict[str, Any]) -> str:
    rows = [
        (concept["class"], " < ".join([f"{concept['ja']} / {concept['en']}", *concept["broader"]]))
        for concept in found["concepts"]
    ]
    rows += [("amount", f"{amount['value']:g} {amount['unit']}") for amount in found["amounts"]]
    rows += [("unknown", word) for word in found["unknown"]]
    rows += [("dropped", word) for word in found["sizzle"]]
    lines = [f"  {label:11}{value}" for label, value in rows] or ["  nothing found"]
    return "\n".join([found["text"], *lines])
