"""What publishing software adds to a feed's entries, and what it leaves unsaid."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry, Wording
from signalforge_collector.feeds import footers, subreddits
from signalforge_collector.feeds.feed import Feed
from signalforge_shared import addresses
from signalforge_shared.text import statements, words
from signalforge_shared.untrusted import Untrusted

# The page of a release on GitHub, GitLab, Gitea or Forgejo.
_RELEASE = re.compile(r"/([\w.-]+/([\w.-]+))/(?:releases/tag|-/releases|-/tags)/[^/]")
_VERSION = re.compile(
    r"(?:v|(?:version|release) v?)\d+(?:\.\d+)+\b|\d+(?:\.\d+){2,}\b|\d+\.\d+\S*$", re.IGNORECASE
)
_DOTTED_DATE = re.compile(r"(\d{1,2}|(?:19|20)\d\d)\.[0-3]?\d\.(\d{1,2}|(?:19|20)\d\d)\b(?!\.\d)")
_FEWEST_OF_A_HEADLINE = 3  # terms
_SUFFIX = re.compile(r"\s+[-–—]\s+((?:(?!\s[-–—]\s).){2,60})$")


def entries_of(feed: Feed) -> list[Entry]:
    """An entry that is changed keeps its wording as served, by which it is recognised."""
    originals = feed.originals or [{}] * len(feed.entries)
    texts = footers.removed(
        feed.entries, [*map(_markup_of, originals)], _site_names(feed.title.raw)
    )
    tidied = []
    for served, text, original in zip(feed.entries, texts, originals, strict=True):
        if subreddits.is_post(served, original):
            entry = subreddits.as_shared_link(served, original)
        else:
            entry = served.model_copy(update={"text": text})
            entry = _as_release(_without_outlet(entry, feed.title.raw, original), feed.title.raw)
        if entry != served:
            wording = Wording(url=served.url, title=served.title, text=served.text)
            entry = entry.model_copy(update={"served": wording})
        tidied.append(entry)
    return tidied


def _markup_of(original: Mapping[str, Any]) -> str:
    bodies = [each.get("value", "") for each in original.get("content", [])]
    return str(max([*bodies, original.get("summary", "")], key=len))


def _site_names(feed_title: str) -> list[str]:
    """A feed's title often has a section or a motto beside the site's name."""
    return [*filter(None, [feed_title, *re.split(r"\s[-–—|»·•]\s|: |｜", feed_title)])]


def _without_outlet(entry: Entry, feed_title: str, original: Mapping[str, Any]) -> Entry:
    """Only here is it known whether what follows a title's last dash is the outlet's name."""
    title = entry.title.raw
    suffix = _SUFFIX.search(title)
    if not suffix or statements.headline(title).end <= suffix.start():
        return entry
    sites = filter(None, map(addresses.unwrapped, (entry.url, entry.outlet)))
    names = [*_site_names(feed_title), original.get("source", {}).get("title", "")]
    names += [publishers.domain_of(site).partition(".")[0] for site in sites]
    if _name_key(suffix[1]) not in filter(None, map(_name_key, names)):
        return entry
    return entry.model_copy(update={"title": Untrusted(title[: suffix.start()])})


def _name_key(name: str) -> str:
    return re.sub(r"\W+", "", name.casefold()).removeprefix("the")


def _as_release(entry: Entry, feed_title: str) -> Entry:
    """A title such as "v2.4.0" names no project, and is the same for many."""
    title = entry.title.raw
    if release := _RELEASE.search(urlsplit(entry.url).path):
        repository, project = release.groups()
        if not re.search(rf"(?<!\w){re.escape(project)}(?![^\W\d])", title, re.IGNORECASE):
            told = " is released" if " " not in title else ""
            title = f"{repository} {title}{told}"
    elif (
        _opens_with_a_version(entry)
        and feed_title
        and feed_title.casefold() not in title.casefold()
    ):
        title = f"{feed_title}: {title}"
    else:
        return entry
    changes = {"title": markup.title(title), "firsthand": True, "complete": bool(release)}
    return entry.model_copy(update=changes)


def _opens_with_a_version(entry: Entry) -> bool:
    """ "10.5.2026" is a date. "2026.5.10", or "10.5.26" in 2026, is one before a headline."""
    title = entry.title.raw
    if date := _DOTTED_DATE.match(title):
        first, last = date.groups()
        has_year = len(first) == 4 or bool(entry.published and last == f"{entry.published:%y}")
        has_headline = len(words.terms(title[date.end() :])) >= _FEWEST_OF_A_HEADLINE
        if len(last) == 4 or (has_year and has_headline):
            return False
    return bool(_VERSION.match(title))
