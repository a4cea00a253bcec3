"""The part of some results that one page lists: dishes, one dish's versions, topics or hits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.utils.translation import gettext as _

from recipes_site.search.browsing.cards import Card, load_cards
from recipes_site.search.grouping.groups import GROUPS_AT_ONCE, Group, Results
from recipes_site.search.grouping.topics import TopicHits, topics_search
from recipes_site.search.grouping.versions import Version
from recipes_site.search.views.address import Address

_SECTIONS_A_PAGE, _HITS_A_PAGE = GROUPS_AT_ONCE, 24
_HITS_A_DISH, _HITS_A_VERSION, _VERSIONS_A_DISH = 3, 6, 4
_OUTLINE_LENGTH = 3 * _SECTIONS_A_PAGE


class Link(NamedTuple):
    label: str
    url: str
    total: int
    is_current: bool = False

    @property
    def number(self) -> str:
        """The total, as both languages write it. `intcomma` is slow for a hundred links."""
        return f"{self.total:,}"


@dataclass
class Section:
    heading: Link | None
    pks: list[int]
    has_more: bool = False
    versions: list[Link] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)


@dataclass
class Listing:
    view: str
    page: Page[Any]
    sections: list[Section]
    outline: list[Link] = field(default_factory=list)
    # The open dish or topic, then its open version or subtopic.
    trail: list[Link] = field(default_factory=list)

    @property
    def section_level(self) -> int:
        """Of its heading in the page."""
        return 3 if self.trail else 2

    @property
    def card_level(self) -> int:
        return self.section_level + bool(self.sections[0].heading)


def build_listing(results: Results, address: Address, page: str | None, language: str) -> Listing:
    """A group or a version that is no longer among the results gives way to what is above it."""
    lister = _Lister(results, address, page, language)
    group = next((group for group in results.groups if group.key == address.group), None)
    if not (group or address.view) and (results.is_for_dish or len(results.groups) == 1):
        group = results.groups[0]
    if address.view == "list":
        listing = lister.hits("list", results.ranked.tolist())
    elif address.view == "topics":
        listing = lister.topics(
            topics_search(address.q, language=language, filters=address.filters)
        )
    else:
        listing = lister.versions(group) if group else lister.dishes()

    pks = [pk for section in listing.sections for pk in section.pks]
    cards = load_cards(pks, {} if address.unfold else results.copies, language, results.vocabulary)
    for section in listing.sections:
        section.cards = [cards[pk] for pk in section.pks if pk in cards]
    return listing


def _in_turns(versions: list[Version]) -> Iterator[int]:
    """The best of each version in turn, so that those shown differ; the reader's language first."""
    readable = zip_longest(*(version.pks[: version.n_readable] for version in versions))
    foreign = zip_longest(*(version.pks[version.n_readable :] for version in versions))
    return filter(None, chain.from_iterable(chain(readable, foreign)))


@dataclass
class _Lister:
    results: Results
    address: Address
    number: str | None
    language: str

    def dishes(self) -> Listing:
        page = Paginator(self.results.groups, _SECTIONS_A_PAGE).get_page(self.number)
        sections = []
        for group in page:
            versions = self.results.versions(group, _VERSIONS_A_DISH)
            pks = list(islice(_in_turns(versions), _HITS_A_DISH))
            section = self._section(self._group_link(group), pks, _HITS_A_DISH)
            if len(versions) > 1:
                section.versions = [self._version_link(group, v) for v in versions if v.foods]
            sections.append(section)
        return Listing("dishes", page, sections, self._outline(page.start_index() - 1))

    def versions(self, group: Group) -> Listing:
        versions = self.results.versions(group)
        chosen = next((each for each in versions if each.key == self.address.version), None)
        if chosen or len(versions) == 1:
            listing = self.hits("dishes", (chosen or versions[0]).pks)
        else:
            page = Paginator(versions, _SECTIONS_A_PAGE).get_page(self.number)
            sections = [
                self._section(self._version_link(group, version), version.pks, _HITS_A_VERSION)
                for version in page
            ]
            listing = Listing("dishes", page, sections)
        listing.outline = self._outline(self.results.groups.index(group), group)
        listing.trail = [self._group_link(group)]
        if chosen:
            listing.trail.append(self._version_link(group, chosen))
        return listing

    def topics(self, topics: list[TopicHits]) -> Listing:
        """`group` names the open topic, and `version` one of its subtopics."""
        chosen = next((each for each in topics if each.key == self.address.group), None)
        if chosen:
            part = next((c for c in chosen.children if c.key == self.address.version), None)
            listing = self.hits("topics", (part or chosen).pks)
            listing.trail = [self._topic_link(chosen)]
            listing.trail += [self._topic_link(chosen, part)] if part else []
            listing.sections[0].versions = self._subtopic_links(chosen, part)
        else:
            page = Paginator(topics, _SECTIONS_A_PAGE).get_page(self.number)
            listing = Listing("topics", page, [])
            for topic in page:
                section = self._section(self._topic_link(topic), topic.pks, _HITS_A_DISH)
                section.versions = self._subtopic_links(topic)
                listing.sections.append(section)
        listing.outline = [self._topic_link(t)._replace(is_current=t is chosen) for t in topics]
        return listing

    def hits(self, view: str, pks: Sequence[int]) -> Listing:
        page = Paginator(self._shown(list(pks)), _HITS_A_PAGE).get_page(self.number)
        return Listing(view, page, [Section(None, list(page))])

    def _section(self, heading: Link, pks: list[int], count: int) -> Section:
        covered = self.results.unfolded(pks[:count])
        shown = self._shown(pks[:count])[:count]
        n_covered = len(shown if self.address.unfold else covered)
        return Section(heading, shown, has_more=n_covered < heading.total)

    def _shown(self, pks: list[int]) -> list[int]:
        return self.results.unfolded(pks) if self.address.unfold else pks

    def _outline(self, place: int, current: Group | None = None) -> list[Link]:
        start = place - place % _OUTLINE_LENGTH
        groups = self.results.groups[start : start + _OUTLINE_LENGTH]
        return [self._group_link(group)._replace(is_current=group is current) for group in groups]

    def _group_link(self, group: Group) -> Link:
        url = self.address.opening(group=group.key).url
        return Link(group.label or _("Other dishes"), url, group.total)

    def _topic_link(self, topic: TopicHits, part: TopicHits | None = None) -> Link:
        address = self.address.opening(
            view="topics", group=topic.key, version=part.key if part else ""
        )
        return Link((part or topic).label or _("Other topics"), address.url, (part or topic).total)

    def _subtopic_links(self, topic: TopicHits, current: TopicHits | None = None) -> list[Link]:
        return [
            self._topic_link(topic, c)._replace(is_current=c is current) for c in topic.children
        ]

    def _version_link(self, group: Group, version: Version) -> Link:
        url = self.address.opening(group=group.key, version=version.key).url
        return Link(version.label(self.language) or _("Other versions"), url, version.total)
