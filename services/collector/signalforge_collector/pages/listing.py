"""The entries that a page's own HTML lists."""

import datetime
import re
from dataclasses import dataclass
from typing import Literal

import cssselect
import lxml.etree
import lxml.html
from lxml.html import HtmlElement

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import decoding
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.pages import cards, links, sections, structured
from signalforge_collector.pages.cards import HEADINGS, Card
from signalforge_collector.web.replies import Reply
from signalforge_shared import addresses

Way = Literal["selector", "structured data", "headings", "links", "sitemap"]

_LARGEST_PAGE = 5_000_000
_MOST_ENTRIES = 200
_FURNITURE = (
    "//script | //style | //template | //svg | //nav | //aside"
    " | //*[@role='navigation' or @role='banner' or @role='contentinfo']"
    " | //*[self::header or self::footer][not(ancestor::article | ancestor::section | ancestor::main)]"
)


@dataclass(frozen=True)
class Listing:
    title: str
    way: Way
    entries: list[Entry]


def read(page: Reply, selector: str | None, zone: datetime.tzinfo) -> Listing:
    root, url = parse(page), addresses.clean(page.url)
    title = markup.title(root.findtext(".//title") or "").raw
    site = _site_name(root, title, url)
    stated = structured.find(root, url, zone)
    _make_links_absolute(root, url)
    if selector:
        chosen = [
            _selected(card, url, site, zone) for card in cards.around(_select(root, selector))
        ]
        return Listing(title, "selector", chosen[:_MOST_ENTRIES])
    for element in root.xpath(_FURNITURE):
        if element.getparent() is not None:
            element.drop_tree()
    linked = links.find(root, url, zone)
    # Sites often describe only their first few articles.
    if len(stated) > 1:
        known = {addresses.canonical(entry.url) for entry in stated}
        is_same_list = any(addresses.canonical(entry.url) in known for entry in linked)
        rest = [e for e in linked if is_same_list and addresses.canonical(e.url) not in known]
        return Listing(title, "structured data", (stated + rest)[:_MOST_ENTRIES])
    releases = sections.of_releases(root, url, site, zone)
    # An archive groups its links under months, and a blog may have one heading with a version.
    if releases and not _are_grouped(linked, releases):
        return Listing(title, "headings", releases[:_MOST_ENTRIES])
    if not any(entry.published for entry in linked) and (
        dated := sections.dated(root, url, site, zone)
    ):
        return Listing(title, "headings", dated[:_MOST_ENTRIES])
    return Listing(title, "links", linked[:_MOST_ENTRIES])


def parse(page: Reply) -> HtmlElement:
    if len(page.body) > _LARGEST_PAGE:
        raise SourceError(f"The page is larger than {_LARGEST_PAGE / 1e6:g} MB.")
    text = decoding.decode(page.body, page.headers.get("content-type", ""))
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return lxml.html.document_fromstring(text.encode(), parser)
    except lxml.etree.ParserError:
        raise SourceError("The page is empty.") from None


def _are_grouped(linked: list[Entry], releases: list[Entry]) -> bool:
    """Whether the headings only sort a list of articles, and say little besides its titles."""
    said = "\n".join(f"{each.title.raw}\n{each.text.raw}" for each in releases)
    articles = (each for each in linked if not sections.is_release(each.title.raw))
    theirs = sum(len(each.title.raw + each.text.raw) for each in articles)
    return theirs * 2 > len(said)


def _site_name(root: HtmlElement, title: str, url: str) -> str:
    """What makes one project's "2.4.0" differ from another's."""
    stated = root.xpath("string(//meta[@property='og:site_name']/@content)").strip()
    # A title such as "Changelog" alone names nobody.
    is_named = len(re.findall(r"\w+", title)) > 1 and title.casefold() != "release notes"
    return str(stated or (title if is_named else publishers.domain_of(url)))


def _make_links_absolute(root: HtmlElement, url: str) -> None:
    base = addresses.clean(root.xpath("string(//base/@href)"), url) or url
    for link in root.iter("a"):
        link.set("href", addresses.clean(link.get("href", ""), base))


def _select(root: HtmlElement, selector: str) -> list[HtmlElement]:
    try:
        return root.cssselect(selector)[:_MOST_ENTRIES]
    except cssselect.SelectorError as error:
        raise NotAFeedError(f"The selector is not valid CSS: {error}.") from None


def _selected(card: Card, url: str, site: str, zone: datetime.tzinfo) -> Entry:
    """A selector may pick an entry's link, its heading, or the box around it."""
    heading = next(card.mark.iter(*HEADINGS), None)
    named = card.mark if heading is None else heading
    near = [*named.iter("a"), *named.iterancestors("a")]
    if not (named.get("id") or card.mark.get("id") or sections.is_release(cards.text_of(named))):
        near += filter(links.stands_apart, card.find("a"))
    link = next((each for each in near if links.leads_away(each, url)), None)
    if link is None or sections.is_release(cards.text_of(named)):
        return sections.entry(card, named, url, site, zone)
    return links.entry(card, link, zone)
