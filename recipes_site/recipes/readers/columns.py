"""Which column or key holds which field. A nested key goes by its path: "fields.title"."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from recipes_site.recipes.record import LIST_FIELDS

# The column that marks niban's own exports. Other files' "source" columns mean other things.
OWN_COLUMN = "niban_source"

# Folded names, the best first. Version 0.1 knew those before the bar: see `Record.former`.
_NAMES = {
    "id": "id recipeid identifier uid uuid postid レシピid レシピ番号 管理番号 | pk",
    "title": """title recipetitle recipename name posttitle タイトル レシピタイトル レシピ名 料理名
        recipe dishname dish headline メニュー名 レシピ 題名 品名 名前 名称 料理 メニュー | meal""",
    "ingredients": """ingredients recipeingredients recipeingredient recipeingredientparts
        ingredientlines ingredientlist ingredientslist ingredient recipematerial materials
        材料 材料分量 材料と分量 材料名 材料一覧 食材 | ingredientname ingredientnames 食材名""",
    "directions": """directions instructions recipeinstructions recipedirections steps method
        preparation preparationsteps procedure direction instruction step howto
        作り方 つくり方 作りかた 手順 調理手順 調理方法 調理法 工程 | cookingdirections
        cookinginstructions cookingsteps howtomake howtocook stepdescription 調理工程 手順内容""",
    "comments": "comments comment コメント つくれぽ",
    "description": """description recipedescription summary desc intro introduction
        説明 説明文 紹介 紹介文 概要 | excerpt""",
    "url": "url recipeurl link sourceurl permalink canonicalurl orgurl レシピurl リンク",
    "author": """author authorid userid contributorid postauthor authorname username user
        contributor creator postedby createdby submittedby nickname
        投稿者id ユーザーid ユーザid 投稿者 投稿者名 作者 作成者 著者 ユーザー名 ユーザー |
        ownerid owner creatorid createdbyid memberid chefid chef 会員id 作成者id ユーザ名""",
    "posted_at": """postedat publishedat datepublished publisheddate publishdate dateposted
        posteddate postdate postedon posted submitted submittedat createdat datecreated
        createddate created dateadded recipepublishday date timestamp
        投稿日時 投稿日 公開日時 公開日 作成日時 作成日 登録日時 登録日 日時 日付 |
        publishedon pubdate publicationdate publishedtime publishat firstpublishedat submittedon
        submitteddate datesubmitted createdon createdtime createtime createdate creationdate
        insertedat addedon addedat 掲載日時 掲載日 配信日""",
    "posted_precision": "nibanpostedprecision",
    "links": "nibanlinks",
    "source": "nibansource",
    "edited_at": "nibaneditedat",
    "hidden": "nibanhidden",
    # Not fields: a flag in some files and a date in others, and parts of the ingredients.
    "published": "published",
    "amounts": """recipeingredientquantities quantities amounts quantity amount 分量 | qty measure
        measures measurement measurements ingredientamount ingredientamounts ingredientquantity
        ingredientquantities ingredientqty ingredientmeasure 数量 量 使用量""",
    "units": "| unit units ingredientunit ingredientunits unitname uom 単位",
}
_CONTENT = ("title", "ingredients", "directions")
SERIES_FIELDS = (*LIST_FIELDS, "amounts", "units")
# Words that say nothing of what a column holds: "strInstructions", "ingredients_flat".
_FILLER = re.compile(
    "^(?:recipe|str|txt|field|post|wprm|extended|analyzed|raw|full|all|レシピ)+"
    "|(?<=.)(?:(?<=id)meal|list|lines?|flat|text|raw|html|json|groups|sections|リスト)+$"
)
# Keys under which exports keep the recipe itself.
WRAPPERS = {
    *("fields", "source", "attributes", "properties", "data", "recipe", "node", "doc", "document"),
    *("content", "details", "meta", "metadata", "acf", "item", "レシピ"),
}
# Words of columns that are about something else, whatever other words they have.
OTHER_SUBJECT = re.compile(
    "tags?$|keyword|categor|cuisine|course|nutri|calori|image|photo|picture|thumb|video|rating|"
    "review(?:s|$)|equipment|tool|related|similar|publisher|slug|serving|yield|allerg|diet|"
    "タグ|カテゴリ|ジャンル|栄養|画像|写真|動画|人数"
)
_PARTS = re.compile("part|section|component|group|step|stage|phase|instruction|工程|パート")
_MAPPED, _LATER, _NUMBERED, _NESTED = -1, 1_000, 10_000, 100_000


class Role(NamedTuple):
    field: str
    rank: int  # the lowest wins
    number: int = 0  # in a series such as "Step 1" and "Step 2"


_KNOWN = {
    name: Role(field, rank + _LATER * later)
    for field, names in _NAMES.items()
    for later, some in enumerate(names.split("|"))
    for rank, name in enumerate(some.split())
}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without case, width, spaces or punctuation: "Posted At" is "postedat"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def match_columns(names: Iterable[str], mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns of each field: one, or for a list several such as "Step 1" and "Step 2"."""
    names = list(names)
    found = _by_mapping(names, mapping) if any(mapping.values()) else {}
    # A mapped title or list may be that of one sheet, where the others have the usual name.
    settled = {field for field, column in mapping.items() if not column or field not in _CONTENT}
    known = {name: match for name in names if name not in found and (match := identify(name))}
    found |= {name: match for name, match in known.items() if match.field not in settled}
    found |= {
        name: match for name, match in _nested(names, found).items() if match.field not in settled
    }
    amounts = [name for name, match in found.items() if match.field == "amounts"]
    measures = [name for name in amounts if name in known and "measure" in fold(name)]
    if len(measures) < len(amounts) and "units" not in settled:  # 2 of the measure "cups"
        found |= {name: Role("units", _NESTED, found[name].number) for name in measures}
    best: dict[str, list[str]] = {}
    for name, match in sorted(found.items(), key=lambda pair: pair[1]):
        chosen = best.setdefault(match.field, [name])
        if name != chosen[0] and match.field in SERIES_FIELDS and match[:2] == found[chosen[0]][:2]:
            chosen.append(name)
    return best


def is_recipe(columns: Mapping[str, object]) -> bool:
    return "title" in columns and ("ingredients" in columns or "directions" in columns)


@lru_cache(maxsize=4096)
def identify(name: str) -> Role | None:
    if len(name) > 80:
        return None
    folded = fold(re.sub(r"(?<=.)[(（].*[)）]", "", name))  # 材料（2人分）
    if not (series := re.fullmatch(r"(\D+)(\d{1,4})(\D*)", folded)):
        return _known(folded)
    before, number, after = series.groups()
    # "Ingredient 1 amount" is an amount, and "Ingredient 1 name" an ingredient.
    part = _KNOWN.get(after)
    if part and part.field in ("amounts", "units") and _known(before):
        match: Role | None = part
    else:
        match = _known(before + after) or _known(before + after.removesuffix("name"))
    if match and match.field in SERIES_FIELDS:
        return Role(match.field, match.rank + _NUMBERED, int(number))
    return None


def is_later_name(name: str) -> bool:
    match = identify(name)
    return match is None or match.rank % _NUMBERED >= _LATER


def number_in(name: str) -> int:
    digits = re.findall(r"\d{1,4}", fold(name))
    return int(digits[-1]) if digits else 0


def mapped_names(column: str) -> list[str]:
    """What `--map` names, folded: one column, or several with commas between them."""
    return list(dict.fromkeys(filter(None, map(fold, [column, *column.split(",")]))))


def _known(folded: str) -> Role | None:
    if match := _KNOWN.get(folded):
        return match
    match = _KNOWN.get(_FILLER.sub("", folded))
    return match and Role(match.field, match.rank + 2 * _LATER)


def _by_mapping(names: list[str], mapping: Mapping[str, str]) -> dict[str, Role]:
    """A list also takes the series that goes by the name: "Ing" or "Ing 1" for "Ing 1" to 5."""
    exact = {
        name: Role(field, _MAPPED, order)
        for field, column in mapping.items()
        for order, name in enumerate(mapped_names(column))
    }
    stems = [re.sub(r"\d+", "", name) for name in exact]
    series = {
        stem: match.field
        for stem, (name, match) in zip(stems, exact.items(), strict=True)
        if match.field in SERIES_FIELDS and stems.count(stem) == 1 and number_in(name) <= 1 and stem
    }
    found = {}
    for name in names:
        if field := number_in(name) and series.get(re.sub(r"\d+", "", fold(name))):
            found[name] = Role(field, _MAPPED, number_in(name))
        if fold(name) in exact:
            found[name] = exact[fold(name)]
    return found


def _nested(names: list[str], found: Mapping[str, Role]) -> dict[str, Role]:
    """A wrapper may hold any field. Other objects hold lists, as the parts of a recipe do."""
    paths = {}
    for name in names:
        parent, _, key = name.rpartition(".")
        if parent and name not in found and (match := identify(key)):
            paths[name] = parent, match
    has_title = any(match.field == "title" for match in found.values())
    with_lists = {parent for parent, match in paths.values() if match.field in _CONTENT[1:]}
    # Several named objects with lists are whole recipes, unless their key says they are parts.
    named = with_lists & {parent for parent, match in paths.values() if match.field == "title"}
    are_several = not has_title and len(named) > 1
    with_lists -= {p for p in named if (are_several or "[]" in p) and not _PARTS.search(fold(p))}

    def depth(name: str, parent: str) -> int:
        """Beside the lists, "title" is a better one than the "name" of a document around them."""
        return 0 if parent in with_lists and fold(name).endswith("title") else name.count(".")

    return {
        name: Role(match.field, match.rank + _NESTED * depth(name, parent), match.number)
        for name, (parent, match) in paths.items()
        if (
            match.field in _CONTENT[1:]
            and parent in with_lists
            and not OTHER_SUBJECT.search(fold(parent))
        )
        or ("[]" not in parent and WRAPPERS.issuperset(map(fold, parent.split("."))))
        or ("[]" not in parent and parent in with_lists and not has_title)
        or name.startswith("parent.post_")  # WordPress's post, in which a plugin's recipe stands
    }
