"""Saved web pages: their schema.org data, or what recipe-scrapers knows of their site."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import lxml.etree
import lxml.html
from extruct.jsonld import JsonLdExtractor
from extruct.w3cmicrodata import MicrodataExtractor

from recipes_site.recipes.readers import limits
from recipes_site.recipes.readers.dates import parse_date
from recipes_site.recipes.readers.errors import BadRecordError, Message
from recipes_site.recipes.readers.files import File, Row
from recipes_site.recipes.readers.formats import schema_org
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.readers.sizes import RecordSize
from recipes_site.recipes.readers.text import plain_lines
from recipes_site.recipes.readers.values import scalar

_ADDRESSES = '//link[@rel="canonical"]/@href | //meta[@property="og:url"]/@content'
_SITE_ADDRESSES = '//base/@href | //link[@rel="alternate"]/@href'
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_SCRAPED = {
    "name": "title",
    "recipeIngredient": "ingredients",
    "recipeInstructions": "instructions_list",
}


def rows(file: File) -> Iterator[Row]:
    data = file.stream.read(limits.RECORD_BYTES + 1)
    RecordSize(file.name).add(len(data), sum(map(data.count, b"<[{")))
    html = data.decode(file.encoding(among=None), errors="replace")
    try:
        page = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
        recipes = _marked_up(page)
    except (lxml.etree.LxmlError, ValueError, RecursionError) as error:
        raise file.error(Message("the page cannot be parsed (%(error)s)", error=error)) from error
    stated = [scalar(recipe.get("url")) for recipe in recipes]
    url = _first_address([*page.xpath(_ADDRESSES), *_SAVED_FROM.findall(html), *stated])
    if (site := url or _first_address(page.xpath(_SITE_ADDRESSES))) and (
        scraped := _scraped(html, site)
    ):
        if not recipes:
            recipes = [{"@type": "Recipe"}]
        same = (recipe for recipe in recipes if _title(recipe) == _title(scraped))
        next(same, recipes[0]).update(scraped)
    if not recipes:
        raise file.error(Message("no recipe was found in the page"))
    for number, recipe in enumerate(recipes, 1):
        # Pages come from many sites, whose own numbers would collide.
        row = {key: value for key, value in recipe.items() if key not in ("id", "identifier")}
        _drop_unclear_dates(row, file.options)
        yield f"{file.name}, recipe {number}", {**row, "url": url} if url else row


def _first_address(addresses: list[str]) -> str:
    return next((str(address) for address in addresses if address.startswith("http")), "")


def _drop_unclear_dates(row: dict[str, Any], options: ReadOptions) -> None:
    """A page is not the user's to correct, so a date that cannot be read counts as unknown."""
    for key in ("datePublished", "dateCreated"):
        try:
            parse_date(scalar(row.get(key)), options.date_order, options.timezone)
        except BadRecordError:
            del row[key]


def _marked_up(page: Any) -> list[dict[str, Any]]:
    """The page's recipes, once each, though it may describe one in both JSON-LD and microdata."""
    blocks = []
    for script in page.xpath('//script[contains(translate(@type, "LDJSON", "ldjson"), "ld+json")]'):
        script.set("type", "application/ld+json")
        with suppress(ValueError):  # a broken block about something else is common
            blocks += JsonLdExtractor().extract_items(script)
    recipes = schema_org.recipes_in(blocks)
    by_title = {_title(recipe): recipe for recipe in recipes}
    for recipe in schema_org.recipes_in(_as_json_ld(MicrodataExtractor().extract_items(page, ""))):
        twin = by_title.get(
            _title(recipe), recipes[0] if len(by_title) == 1 and not _title(recipe) else None
        )
        if twin is None:
            recipes.append(recipe)
        else:
            twin.update({key: value for key, value in recipe.items() if not twin.get(key)})
    # Teasers for other pages have a name and a picture, but nothing to cook from.
    content = ("recipeIngredient", "ingredients", "recipeInstructions")
    whole = [recipe for recipe in recipes if any(map(recipe.get, content))] or recipes[:1]
    return list({repr([r.get(key) for key in ("name", *content)]): r for r in whole}.values())


def _title(recipe: dict[str, Any]) -> str:
    return " ".join(plain_lines(scalar(recipe.get("name")))).casefold()


def _as_json_ld(item: Any) -> Any:
    if isinstance(item, list):
        return [_as_json_ld(each) for each in item]
    if isinstance(item, dict):
        properties = {key: _as_json_ld(each) for key, each in item.get("properties", {}).items()}
        return {"@type": item.get("type"), **(properties or {"text": item.get("value")})}
    return item


def _scraped(html: str, url: str) -> dict[str, Any]:
    """What a scraper written for the page's site finds. Nothing is fetched."""
    from recipe_scrapers import scrape_html

    found = {}
    # Most sites have no scraper, and one fails in any way at all once its site has changed.
    with suppress(Exception):
        scraper = scrape_html(html, url, online=False)
        for key, method in _SCRAPED.items():
            with suppress(Exception):
                found[key] = getattr(scraper, method)()
    found = {key: value for key, value in found.items() if value}
    return found if found.keys() - {"name"} else {}
