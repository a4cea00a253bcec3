"""Which column or key holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

# The column that marks niban's own exports. Other files' "source" columns mean other things.
OWN_COLUMN = "niban_source"

# Folded names, the best first.
_NAMES = {
    "id": "id recipeid identifier uid uuid postid レシピid レシピ番号 管理番号",
    "title": """title recipetitle recipename name posttitle タイトル レシピタイトル レシピ名 料理名
        recipe dishname dish headline メニュー名 レシピ 題名 品名 名前 名称 料理 メニュー""",
    "ingredients": """ingredients recipeingredients recipeingredient recipeingredientparts
        ingredientlines ingredientlist ingredientslist ingredient recipematerial materials
        材料 材料分量 材料と分量 材料名 材料一覧 食材""",
    "directions": """directions instructions recipeinstructions recipedirections steps method
        preparation preparationsteps procedure direction instruction step howto
        作り方 つくり方 作りかた 手順 調理手順 調理方法 調理法 工程""",
    "comments": "comments comment コメント つくれぽ",
    "description": """description recipedescription summary desc intro introduction
        説明 説明文 紹介 紹介文 概要""",
    "url": "url recipeurl link sourceurl permalink canonicalurl orgurl レシピurl リンク",
    "author": """author authorid userid contributorid postauthor authorname username user
        contributor creator postedby createdby submittedby nickname
        投稿者id ユーザーid ユーザid 投稿者 投稿者名 作者 作成者 著者 ユーザー名 ユーザー""",
    "posted_at": """postedat publishedat datepublished publisheddate publishdate dateposted
        posteddate postdate postedon posted submitted submittedat createdat datecreated
        createddate created dateadded recipepublishday date timestamp
        投稿日時 投稿日 公開日時 公開日 作成日時 作成日 登録日時 登録日 日時 日付""",
    "status": """status poststatus creativeworkstatus visibility ispublished ispublic
        公開状態 公開設定 ステータス 状態 公開""",
    "posted_precision": "nibanpostedprecision",
    "source": "nibansource",
    "edited_at": "nibaneditedat",
    # Not fields: a flag in some files and a date in others, and the ingredients' amounts.
    "published": "published",
    "amounts": "recipeingredientquantities quantities amounts quantity amount 分量",
}
_RANKED = {
    name: (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}
_NUMBERED_FIELDS = ("ingredients", "directions", "comments", "amounts")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without case, width, spaces or punctuation: "Posted At" is "postedat"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def match_columns(names: Iterable[str], mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns of each field: one, or for a list several such as "Step 1" and "Step 2"."""
    mapped = {fold(column): field for field, column in mapping.items() if column}
    best: dict[str, tuple[int, list[tuple[int, str]]]] = {}
    for name in names:
        field, rank, number = _identify(name, mapped)
        if not field or (field in mapping and rank >= 0):
            continue
        if field not in best or rank < best[field][0]:
            best[field] = (rank, [(number, name)])
        elif rank == best[field][0] and field in _NUMBERED_FIELDS:
            best[field][1].append((number, name))
    return {
        field: [name for _, name in sorted(found, key=lambda pair: pair[0])]
        for field, (_, found) in best.items()
    }


def _identify(name: str, mapped: Mapping[str, str]) -> tuple[str, int, int]:
    """A column's field ("" for none), the rank of its name, and its number among its like."""
    if fold(name) in mapped:
        return mapped[fold(name)], -1, 0
    if len(name) > 80:
        return "", 0, 0
    folded = fold(re.sub(r"(?<=.)[(（].*[)）]", "", name))  # 材料（2人分）
    stem = folded.rstrip("0123456789")
    field, rank = _RANKED.get(stem, ("", 0))
    if stem == folded:
        return field, rank, 0
    if field in _NUMBERED_FIELDS:
        return field, rank + len(_RANKED), int(folded[len(stem) :])
    return "", 0, 0
