"""The articles that a page links to, found as its weightiest run of links that are laid out alike."""

import datetime
import re
import statistics
from collections import Counter, defaultdict
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.pages import cards
from signalforge_collector.pages.cards import HEADINGS, Card
from signalforge_shared import addresses

_FEWEST_UNDATED = 3
_HEADLINE = 20  # characters; the items of a menu are shorter
_LONG_HEADLINE = 80
_LEAD_IN = 15  # characters before a link that is not part of a sentence


def find(root: HtmlElement, url: str, zone: datetime.tzinfo) -> list[Entry]:
    alike: defaultdict[tuple[str, ...], dict[str, HtmlElement]] = defaultdict(dict)
    for link in root.iter("a"):
        if leads_away(link, url) and stands_apart(link):
            alike[_layout(link)].setdefault(link.attrib["href"], link)
    runs = [
        [entry(card, card.mark, zone) for card in cards.around([*links.values()])]
        for links in alike.values()
        if len(links) > 1
    ]
    best = max(filter(_is_a_list, runs), key=_weight, default=None)
    if not best:
        return []
    # The top story is often laid out on its own, and its address gives it away.
    shape = Counter(_shape(each.url) for each in best).most_common(1)[0][0]
    found = {each.url: each for each in best}
    kindred = {
        address: link
        for links in alike.values()
        for address, link in links.items()
        if shape and _shape(address) == shape
    }
    for card in cards.around([*kindred.values()]):
        if card.mark.attrib["href"] not in found:
            featured = entry(card, card.mark, zone)
            if cards.weight(featured.title.raw) >= _HEADLINE:
                found[featured.url] = featured
    return list(found.values())


def entry(card: Card, link: HtmlElement, zone: datetime.tzinfo) -> Entry:
    title = _title(card, link)
    return Entry(
        url=link.attrib["href"],
        title=markup.title(title),
        text=markup.plain(card.summary(title)),
        published=card.published(zone),
    )


def leads_away(link: HtmlElement, page_url: str) -> bool:
    target = addresses.canonical(link.get("href", "").partition("#")[0])
    return target not in ("", addresses.canonical(page_url.partition("#")[0]))


def stands_apart(link: HtmlElement) -> bool:
    previous, parent = link.getprevious(), link.getparent()
    before = previous.tail if previous is not None else None if parent is None else parent.text
    return len(cards.undated((before or "").strip()[-_LONG_HEADLINE:])) < _LEAD_IN


def _title(card: Card, link: HtmlElement) -> str:
    """A link may wrap a whole card, or say only "Read more" under the card's heading."""
    headings = [*link.iter(*HEADINGS), *link.iterancestors(*HEADINGS)]
    if not headings and cards.weight(cards.text_of(link)) < _HEADLINE:
        headings = [each for each in card.find(*HEADINGS) if each.find(".//a") is None]
    if headings:
        return cards.text_of(headings[0])
    if (link.text or "").strip():
        return cards.text_of(link)
    pieces = [cards.text_of(each) for each in link.iter() if (each.text or "").strip()]
    long_enough = (each for each in pieces if cards.weight(cards.undated(each)) >= _HEADLINE)
    return next(long_enough, max(pieces, key=lambda each: len(cards.undated(each)), default=""))


def _layout(link: HtmlElement) -> tuple[str, ...]:
    style = re.sub(r"\d", "", link.get("class", "")).split()[:1]
    role = link.get("itemprop", "")
    return (*style, role, *(str(ancestor.tag) for ancestor in link.iterancestors()))


def _shape(url: str) -> tuple[str, str, int] | None:
    """What the addresses of one section's articles have in common, if they have a section."""
    parts = urlsplit(url)
    section, *rest = parts.path.strip("/").split("/")
    return (parts.netloc, section, len(rest)) if rest else None


def _is_a_list(run: list[Entry]) -> bool:
    if len({each.title for each in run if each.title}) * 2 <= len(run):
        return False
    if sum(bool(each.published) for each in run) * 2 > len(run):
        return True
    usual = statistics.median(cards.weight(each.title.raw) for each in run)
    return len(run) >= _FEWEST_UNDATED and usual >= _HEADLINE


def _weight(run: list[Entry]) -> tuple[int, int]:
    """Of two links under one heading, the article's has a longer address than its category's."""
    titles = sum(
        min(cards.weight(each.title.raw), _LONG_HEADLINE) * (3 if each.published else 1)
        for each in run
    )
    return titles, sum(len(each.url) for each in run)
