"""The columns that say whether a recipe is public. The most restrictive one wins."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from recipes_site.recipes.readers.columns import OTHER_SUBJECT, WRAPPERS, fold
from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.values import scalar
from recipes_site.recipes.record import STATUSES, Status


def _by_word(published: str = "", draft: str = "", private: str = "") -> dict[str, Status]:
    words = zip(STATUSES, (published, draft, private), strict=True)
    return {word: status for status, some in words for word in some.split()}


_VALUES = _by_word(
    published="""published publish public active live approved visible everyone listed online
        公開 公開中 公開済み 公開済 全体公開 全体 一般公開 掲載中 表示 承認済み""",
    draft="""draft autodraft pending future scheduled review inreview pendingreview unapproved
        下書き 下書 未公開 審査中 承認待ち 予約 予約投稿""",
    private="""private hidden unpublished inactive archived deleted trash trashed removed rejected
        unlisted protected restricted internal secret friends followers members onlyme spam
        非公開 削除 削除済み 削除済 限定公開 非表示 自分のみ 公開停止""",
)
_YES = {*"ty1\x01○◯〇●✓✔有", "true", "yes", "on", "はい", "あり", "する"}
_NO = {*"fn0\0×✕無", "false", "no", "off", "いいえ", "なし", "しない"}
_BLANK = frozenset(("", "-", "none", "null", "nil", "nan", "nat", "n/a"))

# What the flags of these names make a recipe when they are set, and when they are not.
_WHEN_SET = _by_word(
    draft="draft drafts pending unapproved 下書き 下書 未公開",
    private="""private privacy hidden hide deleted delete del softdeleted discarded removed archived
        trash trashed unlisted unpublished disabled inactive banned blocked suspended secret
        restricted protected password passwordprotected membersonly friendsonly nonpublic notpublic
        notpublished invisible spam withdrawn invalid
        非公開 非表示 削除 論理削除 限定公開 会員限定 退会 無効""",
)
_WHEN_CLEAR = _by_word(
    draft="approved 承認",
    private="""public published publish visible listed shared active enabled live display disp show
        open valid 公開 表示 掲載 有効""",
)
# These also mean other things, such as "active: 10 minutes".
_ONLY_AS_FLAGS = {
    "active",
    "inactive",
    "shared",
    "live",
    "display",
    "disp",
    "show",
    "open",
    "valid",
}
_STATES = re.compile(
    "(?:creativework|publication|publishing|publish|published|moderation|approval|workflow|privacy"
    "|visibility)?(?:status|state)|visibility|(?:公開|掲載)?(?:状態|ステータス)|公開範囲|公開状況"
)
_AFFIXES = re.compile(
    "(?:is|was|in|has|recipe|post|レシピ)*?(?P<word>{words})"
    "(?:recipe|post|flag|flg|name|value|済み?|フラグ|区分|設定)*"
    "(?P<when>at|on|by|date|time|utc|日時?)*".format(
        words="|".join([*_WHEN_SET, *_WHEN_CLEAR, _STATES.pattern])
    )
)
_PARENTS = WRAPPERS | {"settings", "flags", "options", "permissions", "extras", "parent", "設定"}

_RESTRICTING = re.compile(
    "priva|draft|hidden|^hide|delet|remov|archiv|trash|unlisted|unpubl|restrict|secret|banned|"
    "suspend|confidential|embargo|(?:members?|friends?|followers?|subscribers?|staff|admins?)only|"
    "非公開|非表示|下書|削除|限定"
)
_PERMITTING = re.compile("public(?!ation)|publish|visible|approved|searchable|公開|掲載")
_SCOPING = re.compile(
    "status|state$|visibility|privacy|access(?!ib|or)|audience|sharing|shar(?:e|ed)(?:level|with)|"
    "permission|moderation|scope|権限|閲覧(?:制限|範囲)|状態|ステータス"
)
_UNRELATED = re.compile("comment|^ping|note|mail|count$|url|amount|(?<=public)(?:id|key)|コメント")
_TELLING_VALUES = {
    *("private", "draft", "unlisted", "unpublished", "hidden", "deleted", "trash"),
    *("非公開", "下書き", "限定公開"),
}
_LONGEST_MARK = 40


class Marker(NamedTuple):
    kind: Literal["state", "restricts", "permits"]
    status: Status = "private"  # what a flag makes a recipe that it keeps from the public
    only_as_flag: bool = False
    is_required: bool = False  # a recipe for which it is blank is not public


@lru_cache(maxsize=4096)
def marker_named(path: str) -> Marker | None:
    """However the name is cased or compounded: "isDraft", "deleted_at", "meta.private"."""
    *parents, key = map(fold, path.split("."))
    others = [name for name in parents if name not in _PARENTS]
    found = _AFFIXES.fullmatch("".join([*others, key])[:80])
    if not found and all(map(_AFFIXES.fullmatch, others)):
        found = _AFFIXES.fullmatch(key[:80])
    if not found:
        return None
    word = found["word"]
    if word in _WHEN_SET:
        return Marker("restricts", _WHEN_SET[word], word in _ONLY_AS_FLAGS)
    if found["when"]:
        return None
    if word in _WHEN_CLEAR:
        return Marker("permits", _WHEN_CLEAR[word], word in _ONLY_AS_FLAGS)
    return Marker("state")


def marker_mapped(field: str, path: str) -> Marker:
    """The marker of a column that the user names as `status` or as `private`."""
    if field == "private" or (_RESTRICTING.search(fold(path)) and not marker_named(path)):
        return Marker("restricts")
    if is_publishing_time(path):
        return Marker("permits", "draft", is_required=True)
    marker = marker_named(path) or Marker("state")
    return marker._replace(is_required=marker.kind == "permits")


def is_publishing_time(path: str) -> bool:
    """Many frameworks leave such a column empty in a draft."""
    return fold(path.rpartition(".")[2]) in ("publishedat", "publishedon", "公開日", "公開日時")


def answer(value: Any) -> Literal["blank", "yes", "no", "other"]:
    if (text := _plain(scalar(value))) in _BLANK:
        return "blank"
    return "yes" if text in _YES else "no" if text in _NO else "other"


def status_of(marks: Iterable[tuple[str, Marker, Any]]) -> Status | None:
    """From each marker's column and value. None if all are blank, which publishes nothing."""
    said = (
        _said(column, marker, scalar(each))
        for column, marker, value in marks
        for each in (value if isinstance(value, list) else [value])
    )
    return max(filter(None, said), key=STATUSES.index, default=None)


def marked(container: str, rows: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """A sheet or a key with a name such as "Drafts" marks the recipes that it holds."""
    name = re.sub("recipes?|posts?|レシピ|一覧", "", fold(container))
    mark = {name: True} if name in _WHEN_SET else {}
    return ((place, row | mark if mark and type(row) is dict else row) for place, row in rows)


def restricting(account: dict[str, Any]) -> Iterator[str]:
    """The flags that make it private or gone, which may go for its recipes too."""
    for name, value in account.items():
        if (marker := marker_named(name)) and marker.kind == "restricts":
            with suppress(BadRecordError):
                if _said(name, marker, scalar(value)) == marker.status:
                    yield name


def is_flag(value: Any) -> bool:
    text = _plain(scalar(value))
    return text in _YES or text in _NO or fold(text) in _VALUES


def looks_like_marker(path: str, value: Any) -> bool:
    """Whether an unused column may say that this recipe is not public."""
    values = value if isinstance(value, list) else [value]
    if any(type(each) is str and each[:20].lower() in _TELLING_VALUES for each in values):
        return True
    if not (pattern := _lookalike(path)):
        return False
    text = _plain(scalar(value))
    is_date = pattern is _PERMITTING and re.search(r"\d{4}", text)
    return text not in _BLANK and len(text) <= _LONGEST_MARK and not is_date


@lru_cache(maxsize=4096)
def _lookalike(path: str) -> re.Pattern[str] | None:
    name = fold(path)
    if OTHER_SUBJECT.search(name) or _UNRELATED.search(name) or "[]" in path:
        return None
    return next((each for each in (_RESTRICTING, _SCOPING, _PERMITTING) if each.search(name)), None)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200]).strip().casefold().removesuffix(".0")


def _said(column: str, marker: Marker, value: str) -> Status | None:
    if (text := _plain(value)) in _BLANK:
        return marker.status if marker.is_required else None
    if text in _YES or text in _NO:
        return marker.status if (text in _YES) == (marker.kind == "restricts") else "published"
    if marker.only_as_flag:
        return None
    if status := _VALUES.get(fold(text)):
        return status
    with suppress(BadRecordError):
        moment = parse_date(value[:200], "dmy", None).moment
        if marker.is_required:
            return "published" if moment else marker.status
        if marker.kind == "permits" or (marker.kind == "restricts" and moment is None):
            return None
    if marker.kind == "restricts":
        return marker.status
    raise BadRecordError(
        Message(
            "%(column)s is %(text)r, not published, draft or private",
            f"--ignore {column!r} leaves it out",
            column=column,
            text=value[:_LONGEST_MARK],
        )
    )
