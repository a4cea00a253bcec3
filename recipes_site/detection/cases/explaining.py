"""Evidence in plain words, in English and Japanese.

`scan` runs without Django, so these phrases do not go through its translations.
"""

from collections.abc import Iterable, Iterator

from food_db.concepts import Concept
from food_db.dictionary import Dictionary, load_dictionary
from recipes_site.detection.cases.advertising import describe_promotion
from recipes_site.detection.cases.evidence import Evidence
from recipes_site.detection.findings import TAKEN, Kind, Suspicion
from recipes_site.detection.flags.thin import Thin

_PHRASES = {
    "all foods": ("the same {shared} ingredients", "材料{shared}品がすべて同じ"),
    "one food": ("the same one ingredient", "材料1品が同じ"),
    "foods": ("the same {shared} of {of} ingredients", "材料{of}品のうち{shared}品が同じ"),
    "all amounts": (", all {scaled}", "、分量はすべて{scaled}"),
    "amounts": (", {matching} {scaled}", "、うち{matching}品の分量が{scaled}"),
    "other amounts": (", in other amounts", "、分量は異なる"),
    "unscaled": ("in the same amounts", "同じ"),
    "doubled": ("doubled", "2倍"),
    "halved": ("halved", "半分"),
    "scaled": ("scaled by {scale:g}", "{scale:g}倍"),
    "no directions": ("no directions to compare", "比較できる手順がない"),
    "all wording": ("the same wording", "手順の文章が同じ"),
    "wording": ("{share:.0%} of the wording in common", "手順の文章が{share:.0%}一致"),
    "reworded": ("worded differently", "手順の文章は異なる"),
    "all actions": ("the same {shared} actions in order", "調理操作{shared}件がすべて同じ順序"),
    "actions": (
        "{shared} of {of} actions in the same order",
        "調理操作{of}件のうち{shared}件が同じ順序",
    ),
    "setting": ("a time or temperature in common", "時間・温度が1件一致"),
    "settings": ("{count} times and temperatures in common", "時間・温度が{count}件一致"),
    "same author": ("same author", "同じ投稿者"),
    "other author": ("another author", "別の投稿者"),
    "unknown author": ("author unknown", "投稿者不明"),
    "same day": (", the same day", "、同じ日"),
    "next day": (", 1 day later", "、1日後"),
    "later": (", {days:,} days later", "、{days:,}日後"),
    "day before": (", 1 day earlier", "、1日前"),
    "earlier": (", {days:,} days earlier", "、{days:,}日前"),
}
_THIN = {
    Thin.NO_STEPS: ("it has no steps", "手順がない"),
    Thin.NO_COOKING: ("its steps do nothing to the food", "手順に調理の説明がない"),
    Thin.EVASIVE: ("its steps only point elsewhere", "手順がほかの説明を指すだけ"),
    Thin.LEFT_RAW: ("its steps do not say how to cook it", "加熱が必要なのに、その説明がない"),
    Thin.UNRELATED_STEPS: (
        "its steps never use its ingredients",
        "手順が材料をまったく使っていない",
    ),
}
_CAMPAIGNS = {
    Kind.FARM: (
        "one author posted {posts:,} slight variations on a template{span}",
        "1人の投稿者が、型どおりのわずかなアレンジ{posts:,}件を{span}投稿",
    ),
    Kind.RING: (
        "{authors:,} new accounts posted the same recipe{span}",
        "新しいアカウント{authors:,}件が、同じレシピを{span}投稿",
    ),
    Kind.SERIAL: (
        "{posts:,} posts by one author{span} each follow someone else's earlier recipe",
        "1人の投稿者が{span}投稿した{posts:,}件が、それぞれ他人の先行レシピをなぞっている",
    ),
}
_SUSPICIONS = {
    Suspicion.ALIKE: ("the two are much alike", "2つのレシピがよく似ている"),
    Suspicion.FORMULA: (
        "it repeats foods and amounts that other cooks of the dish do not",
        "同じ料理のほかのレシピにはない材料と分量が一致している",
    ),
    **dict.fromkeys(TAKEN, ("it repeats the other's wording", "手順の文章が写されている")),
    Suspicion.REVISED: (
        "its author posted much the same recipe twice",
        "同じ投稿者がほぼ同じレシピを再投稿している",
    ),
    Suspicion.REPOST: (
        "its author posted the same recipe twice",
        "同じ投稿者が同じレシピを重ねて投稿している",
    ),
}
_SPANS = ((86_400, "days", "日"), (3600, "hours", "時間"), (60, "minutes", "分"))
_REWORDED, _VERBATIM = 0.1, 0.98


def describe(evidence: Evidence, language: str = "en") -> list[str]:
    """Short clauses: the ingredients, the directions, then the author and date."""

    def say(name: str, **values: object) -> str:
        return _PHRASES[name][language == "ja"].format(**values)

    def foods() -> Iterator[str]:
        shared, of, scale = evidence.shared_ingredients, evidence.ingredients, evidence.scale
        if not of:
            return
        text = say(
            "foods" if shared < of else "all foods" if of > 1 else "one food", shared=shared, of=of
        )
        scaled = say(
            {1: "unscaled", 2: "doubled", 0.5: "halved"}.get(round(scale, 1), "scaled"), scale=scale
        )
        if evidence.matching_amounts:
            everything = evidence.matching_amounts == evidence.comparable_amounts
            text += say(
                "all amounts" if everything else "amounts",
                matching=evidence.matching_amounts,
                scaled=scaled,
            )
        elif evidence.comparable_amounts:
            text += say("other amounts")
        yield text

    def directions() -> Iterator[str]:
        share, in_order = evidence.wording, evidence.actions_in_order
        if share is None:
            yield say("no directions")
            return
        yield say(
            "reworded" if share < _REWORDED else "wording" if share < _VERBATIM else "all wording",
            share=share,
        )
        if in_order > 1:
            yield say(
                "actions" if in_order < evidence.actions else "all actions",
                shared=in_order,
                of=evidence.actions,
            )
        if evidence.shared_settings:
            yield say(
                "settings" if evidence.shared_settings > 1 else "setting",
                count=evidence.shared_settings,
            )

    author = say(
        {True: "same author", False: "other author", None: "unknown author"}[evidence.same_author]
    )
    if (days := evidence.days_later) is not None:
        near = {-1: "day before", 0: "same day", 1: "next day"}
        author += say(near.get(days, "later" if days > 0 else "earlier"), days=abs(days))
    return [*foods(), *directions(), author]


def describe_flag(
    kind: str, reason: str, language: str = "en", dictionary: Dictionary | None = None
) -> str:
    """The reason of a flag or a case, in a clause. `dictionary` names a site's own equipment."""
    if kind == Kind.THIN:
        return describe_thin(Thin[reason], language)
    if kind == Kind.PROMOTION:
        return describe_promotion(reason, language)
    if kind == Kind.EQUIPMENT:
        known = dictionary or load_dictionary()
        keys = (key for key in reason.splitlines() if key in known.terms)
        return describe_equipment((known[known.terms[key]] for key in keys), language)
    if kind in _CAMPAIGNS and reason:
        posts, authors, seconds = reason.split()
        span = _span(int(seconds), language) if seconds.isdigit() else ""
        phrase = _CAMPAIGNS[Kind(kind)][language == "ja"]
        return phrase.format(posts=int(posts), authors=int(authors), span=span)
    return ""


def describe_suspicion(suspicion: int, language: str = "en") -> str:
    """Why the later recipe of a link is proposed, in a clause. Empty for a lookalike."""
    return _SUSPICIONS[Suspicion(suspicion)][language == "ja"] if suspicion else ""


def _span(seconds: int, language: str) -> str:
    """Rounded up, in the largest unit that it holds twice."""
    if seconds % _SPANS[0][0] == 0:  # as between dates without a time of day
        seconds += _SPANS[0][0]
    size, english, japanese = next((s for s in _SPANS if seconds >= 2 * s[0]), _SPANS[-1])
    count = max(-(-seconds // size), 2)
    return f"{count:,}{japanese}以内に" if language == "ja" else f" within {count:,} {english}"


def describe_thin(reason: Thin, language: str = "en") -> str:
    return _THIN[reason][language == "ja"]


def describe_equipment(equipment: Iterable[Concept], language: str = "en") -> str:
    names = [concept.name(language) for concept in equipment]
    return f"{'、'.join(names)}が必要" if language == "ja" else f"it needs: {', '.join(names)}"
