"""The lines of a list field, whose items may be objects: a step, a section, an ingredient."""

import re
from collections.abc import Iterator
from typing import Any

from recipes_site.recipes.readers.columns import OTHER_SUBJECT, fold
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.values import (
    amount_text,
    check_depth,
    in_order,
    ingredient_line,
    parse_cell,
    part_name,
    scalar,
    spaced,
    unwrapped,
)

# Folded keys, the best first.
_KEYS = {
    "text": """text originaltext original rawtext raw line instruction direction steptext 手順
        作り方 step originalstring displaytext""",
    "note": """description body content memo comment note preparation 内容
        notes detail details desc 説明 備考 メモ""",
    "children": "itemlistelement items steps ingredients instructions directions list lines",
    "name": """name ingredientname ingredient item food 材料名 材料 食材 名前
        品名 名称 食材名 product""",
    "amount": """amount quantity qty value 分量 量
        数量 使用量 measure measurement weight quantitytext amountofthisgood requiredquantity""",
    "unit": "unit unittext 単位 units unitname unitshort uom unitcode",
}
_ROLES = {
    key: (role, rank) for role, keys in _KEYS.items() for rank, key in enumerate(keys.split())
}
_BOOKKEEPING = re.compile(
    "(?:recipe|ingredient|step|food|unit|reference|レシピ|u|uu)?id|pk|recipe|type|context|url|seq|"
    "(?:step|sort|display)?(?:number|num|no|order|index|position)|sort|step|(?:手順)?番号|順[番序]?|"
    "(?:created|updated|modified)(?:at|on)?|timestamp"
)
# UN/CEFACT's codes, which schema.org uses.
_UNIT_CODES = {
    **{"GRM": "g", "KGM": "kg", "MGM": "mg", "MLT": "ml", "CLT": "cl", "DLT": "dl", "LTR": "l"},
    **{"ONZ": "oz", "LBR": "lb", "OZA": "fl oz", "OZI": "fl oz", "G21": "cup", "G24": "tbsp"},
    **{"G25": "tsp", "PT": "pint", "PTI": "pint", "PTL": "pint", "QT": "quart", "QTL": "quart"},
    **{"GLL": "gallon", "C62": "", "H87": "", "EA": ""},
}
_AMOUNT = re.compile(r"\s*[\d¼-¾⅐-⅞]|[大小]さじ|少々|適[量宜]")
_ONLY_NUMBERS = Message(
    "a list has only the numbers of rows of another table; export that table too"
)


class ListReader:
    """Reads the values of one field, and notes the keys of their objects that it leaves out."""

    def __init__(self, field: str) -> None:
        self.unused: dict[str, Any] = {}
        self._is_ingredient, self._is_steps = field == "ingredients", field == "directions"

    def items(self, value: Any) -> list[str]:
        """Empty ones included, so that a list stays in step with its amounts."""
        value = parse_cell(value) if isinstance(value, str) else value
        is_numbers = type(value) is list and {*map(type, value)} == {int}
        if is_numbers and (self._is_ingredient or self._is_steps):
            raise BadRecordError(_ONLY_NUMBERS)
        return list(self._flatten(value, 0))

    def _flatten(self, value: Any, depth: int) -> Iterator[str]:
        check_depth(depth)
        if isinstance(value := unwrapped(value), list | tuple):
            if self._is_ingredient and (lines := _from_cells(value)):
                yield from lines
                return
            if self._is_steps and all(type(item) is dict for item in value):
                value = in_order(list(value))
            for item in value:
                if isinstance(item, str):
                    yield item
                elif isinstance(item, dict):
                    yield from self._object(item, depth + 2, _has_likes(item, value))
                elif not (self._is_steps and type(item) is int):  # a step's number
                    yield from self._flatten(item, depth + 1)
        elif isinstance(value, dict):
            yield from self._object(value, depth + 1, is_row=False)
        else:
            yield scalar(value)

    def _object(self, original: dict[Any, Any], depth: int, is_row: bool) -> Iterator[str]:
        """`is_row` says that its neighbours have the same keys, which are thus not foods."""
        if not isinstance(plain := unwrapped(original), dict):
            yield from self._flatten(plain, depth)
            return
        keyed = {fold(str(key)): unwrapped(value) for key, value in plain.items()}
        if keyed.get("isheader") or (keyed.get("type") == "group" and len(keyed) <= 3):
            yield from self._flatten([each for each in keyed.values() if type(each) is list], depth)
            return
        if self._is_ingredient and (rows := _as_rows(keyed)):
            yield from self._flatten(rows, depth)
            return
        if isinstance(link := keyed.get("pivot"), dict):  # Laravel's row of the joining table
            keyed = {fold(str(key)): each for key, each in link.items()} | keyed | {"pivot": None}
        parts, rest = self._parts(keyed)
        text, name, note = parts.get("text"), parts.get("name"), parts.get("note")
        is_named = name and part_name(name).casefold() in scalar(text).casefold()
        is_measured = self._is_ingredient and "amount" in parts and not is_named
        is_step = not self._is_ingredient and (is_row or len(rest) < len(keyed))
        if isinstance(text, str | list) and not (is_measured and not _AMOUNT.search(scalar(text))):
            # A step's name is a heading, unless it only repeats how the text starts.
            heading = scalar(name) if keyed.get("type") == "HowToStep" else ""
            if not scalar(text).startswith(heading.rstrip(".…")):
                yield heading
            yield from self._flatten(text, depth)
            beside = [each for each in (name, note) if scalar(each) not in heading + scalar(text)]
            rest |= {key: each for key, each in keyed.items() if each in beside}
        elif "children" in parts:
            if name:
                yield scalar(name)
            yield from self._flatten(parts["children"], depth)
        elif isinstance(keyed.get("item"), dict) and "amount" not in parts:
            yield from self._flatten(keyed["item"], depth)
        elif is_step and not note and (longest := _longest(rest, than=scalar(name))):
            yield from self._flatten(rest.pop(longest), depth)
        elif name or note or is_measured:
            yield self._line({"note": text} | parts if name else parts, rest, keyed)
        elif is_row and not any(isinstance(each, list | dict) for each in rest.values()):
            amounts = [text for text in map(amount_text, rest.values()) if _AMOUNT.match(text)]
            names = [text for text in map(amount_text, rest.values()) if text not in amounts]
            yield ingredient_line(spaced(names), spaced(amounts))
            return
        else:
            yield from self._mapping(plain, depth)
            return
        if rest and len(self.unused) < 100:
            spelled = {fold(str(key)): str(key) for key in plain}
            self.unused |= {spelled.get(key, key): each for key, each in rest.items()}

    def _parts(self, keyed: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The best value for each role, and the values whose keys have none."""
        ranked, rest = [], {}
        for key, value in keyed.items():
            if value in (None, "", []) or isinstance(value, bool):
                continue
            role, rank = _ROLES.get(key) or _ROLES.get(_bare(key)) or ("", 0)
            is_number = not isinstance(value, list | dict) and scalar(value).isdigit()
            if role == "children" and key == "ingredients" and not self._is_ingredient:
                continue  # what a step uses
            if role and not (role == "text" and is_number):
                ranked.append((rank, role, key))
            elif not _BOOKKEEPING.fullmatch(key) and not OTHER_SUBJECT.search(key):
                rest[key] = value
        parts: dict[str, Any] = {}
        for _, role, key in sorted(ranked):
            is_word = isinstance(keyed[key], str) and not _AMOUNT.match(keyed[key])
            if role == "amount" and role in parts and is_word:  # 2 of the measure "cups"
                parts.setdefault("unit", keyed[key])
            elif role in parts:
                rest[key] = keyed[key]
            else:
                parts[role] = keyed[key]
        return parts, rest

    def _line(self, parts: dict[str, Any], rest: dict[str, Any], keyed: dict[str, Any]) -> str:
        amount, unit = parts.get("amount"), parts.get("unit")
        if isinstance(amount, dict):  # {"value": 2, "unit": "cups"}
            inner, others = self._parts({fold(str(key)): each for key, each in amount.items()})
            self.unused |= {f"amount.{key}": each for key, each in others.items()}
            amount, unit = inner.get("amount") or inner.get("text"), inner.get("unit", unit)
        numbers = [key for key, each in rest.items() if _AMOUNT.match(scalar(each))]
        if (
            amount is None
            and len(numbers) == 1
            and ("unit" in keyed or not scalar(rest[numbers[0]]).isdigit())
        ):
            amount = rest.pop(numbers[0])
        words = [key for key, each in rest.items() if isinstance(each, str) and key not in numbers]
        name = parts.get("name") or parts.get("text")
        if not name and words and "note" not in parts:
            name = rest.pop(words[0])
        if type(name) is int or (not name and keyed.keys() & {"ingredientid", "foodid"}):
            raise BadRecordError(_ONLY_NUMBERS)
        if keyed.get("noamount"):
            amount = unit = None
        unit = part_name(unit)
        line = ingredient_line(part_name(name), amount_text(amount), _UNIT_CODES.get(unit, unit))
        return spaced((line, scalar(parts.get("note"))))

    def _mapping(self, mapping: dict[Any, Any], depth: int) -> Iterator[str]:
        """Numbered steps, named groups, or names with their amounts."""
        for key, value in mapping.items():
            folded = fold(str(key))
            if (folded in _ROLES and folded != "value") or _BOOKKEEPING.fullmatch(folded):
                continue
            if isinstance(value, list | dict) or re.fullmatch(r"(step|value|手順)?\d*", folded):
                yield from self._flatten(value, depth)
            else:
                yield ingredient_line(str(key), amount_text(value))


def _from_cells(items: Any) -> list[str]:
    """Rows such as ["barley", "200 g"] or [200, "g", "barley"], as against groups of lines."""
    if len(items) < 2 or not all(isinstance(each, list | tuple) for each in items):
        return []
    is_flat = not any(isinstance(cell, list | dict) for each in items for cell in each)
    if not is_flat or set(map(len, items)) not in ({2}, {3}):
        return []
    columns = [list(map(amount_text, column)) for column in zip(*items, strict=True)]
    counts = [sum(bool(_AMOUNT.match(cell)) for cell in column) for column in columns[:2]]
    if 2 * max(counts) <= len(items) or min(counts):
        return []
    names = columns.pop(-1 if counts[0] else 0)
    return list(map(ingredient_line, names, *columns))


def _as_rows(keyed: dict[str, Any]) -> list[dict[str, Any]]:
    """Parallel lists, such as {"names": […], "amounts": […]}."""
    lists = {re.sub("s$", "", re.sub("ies$", "y", key)): each for key, each in keyed.items()}
    if not all(isinstance(each, list) for each in lists.values()):
        return []
    roles = {_ROLES[key][0] for key in lists if key in _ROLES}
    if not roles >= {"name", "amount"} or len(set(map(len, lists.values()))) > 1:
        return []
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _has_likes(item: dict[Any, Any], siblings: Any) -> bool:
    other = siblings[0] if item is siblings[-1] else siblings[-1]
    return other is not item and isinstance(other, dict) and other.keys() == item.keys()


def _longest(values: dict[str, Any], than: str) -> str | None:
    """The key of the text that a step has under an unknown name."""
    sizes = {key: len(str(each)) for key, each in values.items() if isinstance(each, str | list)}
    texts = (key for key in sizes if sizes[key] > len(than) or str(values[key])[-1] in ".。")
    return max(texts, key=sizes.__getitem__, default=None)


def _bare(key: str) -> str:
    """Without a word for its owner, as in "ingredient_quantity" and "step_description"."""
    return re.sub("^(?:recipe|str|ingredient|step|instruction|item|food|材料)+", "", key)
