"""RSS 0.9 to 2.0 and Atom, through feedparser."""

import datetime
import io
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import feedparser

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates, zones
from signalforge_collector.feeds.feed import Feed
from signalforge_collector.feeds.long_texts import LongTexts
from signalforge_shared import addresses
from signalforge_shared.untrusted import Untrusted, printable

DEEPEST = 500

_TAG = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<(/?)([\w:.-]+)[^<>]*?(/?)>", re.DOTALL)
_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]+)|(\d+));")
_ENTRY = re.compile(r"<(item|entry)[\s>]")
_SHARED_LINK = re.compile(r"(?:Article|Comments) URL: http")


@dataclass(frozen=True)
class _Channel:
    """What the feed as a whole says about how to read its entries."""

    url: str
    zone: datetime.tzinfo
    countries: tuple[str, ...]
    language: str | None
    is_atom: bool


def read(document: str, url: str, zone: datetime.tzinfo) -> Feed:
    document = _REFERENCE.sub(_if_a_character, printable(document))
    _require_shallow(document)
    parsed = _parse(document)
    originals, dropped = parsed.entries, Counter[str]()
    starts = [entry.start() for entry in _ENTRY.finditer(document)]
    if parsed.bozo and len(originals) < len(starts):
        # A flaw such as an unclosed CDATA section swallows what follows, so read each entry alone.
        head = document[: starts[0]]
        pieces = zip(starts, [*starts[1:], len(document)], strict=True)
        alone = [_parse(head + document[start:end]).entries[:1] for start, end in pieces]
        originals = [entry for found in alone for entry in found]
        dropped = +Counter(corrupt=len(starts) - len(originals))
    language = parsed.feed.get("language")
    title = markup.title(parsed.feed.get("title", ""))
    countries = zones.countries_of(url, language or "", title.raw)
    channel = _Channel(url, zone, countries, language, parsed.get("version", "").startswith("atom"))
    entries = [_entry(original, channel) for original in originals]
    return Feed(title, entries, dropped, originals)


def _parse(document: str) -> Any:
    long_texts = LongTexts()
    parsed = feedparser.parse(
        # Given a string, it might open it as a file or an address.
        io.BytesIO(long_texts.take_from(document).encode()),
        # It is not told the address, or it would resolve opaque ids against it too.
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,  # only the words are kept
        resolve_relative_uris=False,
    )
    for entry in parsed.entries:
        long_texts.return_to(entry)
    return parsed


def _entry(original: Any, channel: _Channel) -> Entry:
    url = channel.url
    fields = dict(original)  # feedparser's own lookup falls back from one key to another
    links, guid = fields.get("links", []), fields.get("id", "")
    link = (
        addresses.clean(fields.get("feedburner_origlink", ""), url)
        or _web_link(links, "alternate", url)
        or addresses.clean(guid)
    )
    details = [*fields.get("content", []), fields.get("summary_detail") or {}]
    distinct = {each.get("value"): each for each in reversed(details)}  # often they are the same
    text = max(map(_words, reversed(distinct.values())), key=lambda words: len(words.raw))
    written = (fields.get(key, "") for key in ("published", "updated", "created"))
    moments = (dates.read(each, channel.zone, channel.countries) for each in written)
    source, thread = fields.get("source", {}), addresses.clean(fields.get("comments", ""), url)
    elsewhere = bool(thread) and publishers.domain_of(thread) != publishers.domain_of(link)
    shared = bool(_SHARED_LINK.match(text.raw)) or (elsewhere and text.raw == "Comments")
    return Entry(
        external_id=guid,
        url=link or _web_link(links, "enclosure", url),
        title=_title(fields, channel.is_atom),
        text=text or markup.from_unknown(fields.get("summary", "")),
        published=next(filter(None, moments), None),
        lang=channel.language,
        outlet=source.get("href") or source.get("title") or url,
        discussions=(thread,) if elsewhere else (),
        secondhand=shared,
    )


def _web_link(links: list[dict[str, str]], relation: str, base: str) -> str:
    """An entry may also link to itself as JSON or PDF, or by Gemini. A browser wants the page."""
    related = [link for link in links if link.get("rel") == relation]
    pages_first = sorted(related, key=lambda link: "html" not in link.get("type", ""))
    cleaned = (addresses.clean(link.get("href", ""), base) for link in pages_first)
    return next(filter(None, cleaned), "")


def _title(fields: dict[str, Any], is_atom: bool) -> Untrusted:
    """RSS does not say whether a title is HTML. Atom does."""
    is_plain = is_atom and fields.get("title_detail", {}).get("type") == "text/plain"
    return (markup.plain_title if is_plain else markup.title)(fields.get("title", ""))


def _words(detail: dict[str, str]) -> Untrusted:
    convert = markup.from_html if "html" in detail.get("type", "") else markup.from_text
    return convert(detail.get("value", ""))


def _if_a_character(reference: re.Match[str]) -> str:
    """feedparser gives up on the whole feed at a reference to a code point that is none."""
    digits = reference[1] or reference[2]
    code = int(digits, 16 if reference[1] else 10) if len(digits) < 12 else 0
    valid = code in (9, 10, 13) or 0x20 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF
    return reference.group() if valid else ""


def _require_shallow(document: str) -> None:
    open_tags: list[str] = []
    for closing, name, empty in _TAG.findall(document):
        if closing and name in open_tags:
            # Unescaped HTML leaves tags such as <br> open; they end with their parent.
            del open_tags[len(open_tags) - 1 - open_tags[::-1].index(name) :]
        elif name and not closing and not empty and name not in ("br", "img", "p", "li"):
            open_tags.append(name)
            if len(open_tags) > DEEPEST:
                raise SourceError(f"The feed nests its elements more than {DEEPEST} deep.")
