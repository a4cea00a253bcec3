"""The part of some results that one page lists: courses, dishes, versions, topics or hits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.utils.translation import gettext as _

from recipes_site.search.browsing.cards import Card, load_cards
from recipes_site.search.grouping.groups import Course, Group, Results
from recipes_site.search.grouping.topics import TopicHits, topics_search
from recipes_site.search.grouping.versions import Version
from recipes_site.search.views.address import Address

_SECTIONS_A_PAGE, _HITS_A_PAGE = 8, 24
_HITS_A_DISH, _HITS_A_VERSION, _PARTS_A_SECTION = 3, 6, 4


class Link(NamedTuple):
    label: str
    url: str
    total: int
    is_current: bool = False
    is_inside: bool = False  # in the outline, under the link before it

    @property
    def number(self) -> str:
        """The total, as both languages write it. `intcomma` is slow for a hundred links."""
        return f"{self.total:,}"


@dataclass
class Section:
    heading: Link | None
    pks: list[int]
    has_more: bool = False
    parts: list[Link] = field(default_factory=list)  # its dishes, kinds, versions or subtopics
    n_more_parts: int = 0
    cards: list[Card] = field(default_factory=list)


@dataclass
class Listing:
    view: str
    page: Page[Any]
    sections: list[Section]
    outline: list[Link] = field(default_factory=list)
    # What is open, from the broadest to the narrowest.
    trail: list[Link] = field(default_factory=list)
    kinds: list[Link] = field(default_factory=list)  # of the open dish
    # The key and the groups of the open course or dish, in which filters count and stay.
    key: str = ""
    groups: list[Group] = field(default_factory=list)
    is_missing: bool = False  # whether the address opens something that the results lack

    @property
    def section_level(self) -> int:
        """Of its heading in the page."""
        return 3 if self.trail else 2

    @property
    def card_level(self) -> int:
        return self.section_level + bool(self.sections[0].heading)


def build_listing(results: Results, address: Address, page: str | None, language: str) -> Listing:
    """A group or a version that is not among the results gives way to what is above it."""
    lister = _Lister(results, address, page, language)
    if address.view == "list":
        listing = lister.hits("list", results.ranked.tolist())
    elif address.view == "topics":
        topics = topics_search(address.q, language=address.first_language, filters=address.filters)
        listing = lister.topics(topics)
    else:
        listing = lister.dishes()

    pks = [pk for section in listing.sections for pk in section.pks]
    copies = {} if address.unfold else results.copies
    cards = load_cards(pks, copies, language, results.listed.vocabulary)
    for section in listing.sections:
        section.cards = [cards[pk] for pk in section.pks if pk in cards]
    return listing


def _in_turns(groups: Sequence[Group]) -> Iterator[int]:
    """The best of each group in turn, so that those shown differ; the first language first."""
    readable = zip_longest(*(group.pks[: group.n_readable] for group in groups))
    foreign = zip_longest(*(group.pks[group.n_readable :] for group in groups))
    return map(int, filter(None, chain.from_iterable(chain(readable, foreign))))


@dataclass
class _Lister:
    results: Results
    address: Address
    number: str | None
    language: str

    def dishes(self) -> Listing:
        results, key = self.results, self.address.group
        opened = (results.group(key) or results.course(key)) if key else self._default()
        if isinstance(opened, Group):
            listing = self._versions(opened)
        elif opened:
            page = Paginator(opened.groups, _SECTIONS_A_PAGE).get_page(self.number)
            listing = Listing("dishes", page, list(map(self._group_section, page)))
            listing.trail, listing.groups = [self._course_link(opened)], opened.groups
        else:
            courses = Paginator(results.courses, _SECTIONS_A_PAGE).get_page(self.number)
            listing = Listing("dishes", courses, list(map(self._course_section, courses)))
            listing.is_missing = bool(key)
        listing.key, listing.outline = opened.key if opened else "", self._outline(opened)
        return listing

    def topics(self, topics: list[TopicHits]) -> Listing:
        """`group` names the open topic, and `version` one of its subtopics."""
        chosen = next((each for each in topics if each.key == self.address.group), None)
        if chosen:
            part = next((c for c in chosen.children if c.key == self.address.version), None)
            listing = self.hits("topics", (part or chosen).pks)
            listing.trail = [self._topic_link(chosen)]
            listing.trail += [self._topic_link(chosen, part)] if part else []
            listing.sections[0].parts = self._subtopic_links(chosen, part)
            listing.is_missing = bool(self.address.version and not part)
        else:
            page = Paginator(topics, _SECTIONS_A_PAGE).get_page(self.number)
            listing = Listing("topics", page, [], is_missing=bool(self.address.group))
            for topic in page:
                section = self._section(self._topic_link(topic), topic.pks, _HITS_A_DISH)
                section.parts = self._subtopic_links(topic)
                listing.sections.append(section)
        listing.outline = [self._topic_link(t)._replace(is_current=t is chosen) for t in topics]
        return listing

    def hits(self, view: str, pks: list[int]) -> Listing:
        page = Paginator(self._shown(pks), _HITS_A_PAGE).get_page(self.number)
        return Listing(view, page, [Section(None, list(page))])

    def _default(self) -> Group | Course | None:
        """Without a view, a search opens the dish that it names, or the only one."""
        results = self.results
        if self.address.view:
            return None
        if results.asked_dish and (group := results.group(results.asked_dish.en)):
            return group
        if len(results.groups) == 1:
            return results.groups[0]
        return results.courses[0] if len(results.courses) == 1 else None

    def _versions(self, group: Group) -> Listing:
        versions = group.versions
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
        course, whole = self.results.place_of(group)
        listing.trail = [
            *([self._course_link(course)] if len(course.groups) > 1 else []),
            *([self._group_link(whole)] if whole.total > group.total else []),
            self._group_link(group),
            *([self._version_link(group, chosen)] if chosen else []),
        ]
        listing.kinds = [] if chosen else list(map(self._group_link, group.kinds))
        listing.groups, listing.is_missing = [group], bool(self.address.version and not chosen)
        return listing

    def _course_section(self, course: Course) -> Section:
        if len(course.groups) == 1:
            return self._group_section(course.groups[0])
        shown = course.groups[:_PARTS_A_SECTION]
        section = self._overview(self._course_link(course), shown)
        section.parts = list(map(self._group_link, shown))
        section.n_more_parts = len(course.groups) - len(shown)
        return section

    def _group_section(self, group: Group) -> Section:
        section = self._overview(self._group_link(group), [group])
        if n_parts := len(group.kinds):
            section.parts = list(map(self._group_link, group.kinds[:_PARTS_A_SECTION]))
        else:
            named = [version for version in group.versions if version.foods]
            n_parts = len(named)
            section.parts = [self._version_link(group, v) for v in named[:_PARTS_A_SECTION]]
        section.n_more_parts = n_parts - len(section.parts)
        return section

    def _overview(self, heading: Link, groups: Sequence[Group]) -> Section:
        return self._section(heading, list(islice(_in_turns(groups), _HITS_A_DISH)), _HITS_A_DISH)

    def _section(self, heading: Link, pks: list[int], count: int) -> Section:
        covered = self.results.unfolded(pks[:count])
        shown = self._shown(pks[:count])[:count]
        n_covered = len(shown if self.address.unfold else covered)
        return Section(heading, shown, has_more=n_covered < heading.total)

    def _shown(self, pks: list[int]) -> list[int]:
        return self.results.unfolded(pks) if self.address.unfold else pks

    def _outline(self, opened: Group | Course | None) -> list[Link]:
        """The courses, and the dishes of the one that is open."""
        course, group = (
            self.results.place_of(opened) if isinstance(opened, Group) else (opened, None)
        )
        links = []
        for each in self.results.courses:
            is_open = course is not None and each.key == course.key
            if len(each.groups) == 1:
                links.append(self._group_link(each.groups[0])._replace(is_current=is_open))
                continue
            links.append(self._course_link(each)._replace(is_current=is_open and not group))
            links += [
                self._group_link(inside)._replace(is_current=inside is group, is_inside=True)
                for inside in (each.groups if is_open else [])
            ]
        return links

    def _course_link(self, course: Course) -> Link:
        url = self.address.opening(group=course.key).url
        return Link(course.label(self.language) or _("More dishes"), url, course.total)

    def _group_link(self, group: Group) -> Link:
        url = self.address.opening(group=group.key).url
        return Link(group.label(self.language) or _("Other dishes"), url, group.total)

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
