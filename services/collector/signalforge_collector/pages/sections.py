"""A changelog: entries that stand on the page itself, each under a heading."""

import datetime
import re

from lxml.html import HtmlElement

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.pages import cards
from signalforge_collector.pages.cards import HEADINGS, Card

# "v2.4.0", "[2.4.0]" and "Helm 2.4" are all that a heading says, apart from a date and a codename.
_RELEASE = re.compile(r"(?:\S+ ){0,2}\[?v?\d+(?:\.\d+)+\S*(?: \S+){0,2}", re.IGNORECASE)


def of_releases(root: HtmlElement, url: str, site: str, zone: datetime.tzinfo) -> list[Entry]:
    """The sections whose headings are versions or days."""
    for level in (*HEADINGS, "summary", "dt"):
        found = [card for card in cards.around([*root.iter(level)]) if len(card.lines) > 1]
        releases = [card for card in found if is_release(cards.text_of(card.mark))]
        if releases and len(releases) * 2 >= len(found) and not _are_numbered(releases):
            return [entry(card, card.mark, url, site, zone) for card in releases]
    return []


def dated(root: HtmlElement, url: str, site: str, zone: datetime.tzinfo) -> list[Entry]:
    """The sections that have a headline and a date, but no page of their own."""
    for level in HEADINGS:
        found = [entry(c, c.mark, url, site, zone) for c in cards.around([*root.iter(level)])]
        with_dates = [each for each in found if each.published and each.text]
        if len(with_dates) > max(len(found) / 2, 1):
            return with_dates
    return []


def is_release(heading: str) -> bool:
    rest = cards.undated(heading)
    return bool(_RELEASE.fullmatch(rest) or (heading and not rest))


def entry(card: Card, heading: HtmlElement, url: str, site: str, zone: datetime.tzinfo) -> Entry:
    said = cards.text_of(heading)
    name = re.sub(r"[\[\]]", "", cards.undated(said)) if is_release(said) else said
    places = (heading, *heading.iterdescendants(), card.parts[0])
    anchor = next(filter(None, (place.get("id") or place.get("name") for place in places)), "")
    lines = (
        line for line in card.lines if said not in line[: len(said) + 2] and cards.undated(line)
    )
    published = card.published(zone)
    return Entry(
        # Generators number anchors by their order, so a new entry would take an old one's.
        external_id=f"{name or said} {'' if name and is_release(said) else published}".strip(),
        url=url.partition("#")[0] + f"#{anchor}" * bool(anchor),
        title=markup.title(f"{site}: {name or said}" if is_release(said) else said),
        text=markup.plain("\n".join(lines)),
        published=published,
        firsthand=True,
        exact_id=True,
        complete=True,
    )


def _are_numbered(found: list[Card]) -> bool:
    """The chapters of a document look like versions: "1.1 Scope", "1.2 Terms"."""
    return all(re.match(r"\d+\.\d+\.? [^\W\d]", cards.text_of(card.mark)) for card in found)
