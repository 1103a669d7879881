"""What publishing software adds to a feed's entries, and what it leaves unsaid."""

import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from signalforge_collector import markup, publishers
from signalforge_collector.entries import Entry, Wording
from signalforge_collector.feeds import footers
from signalforge_collector.feeds.feed import Feed
from signalforge_shared import addresses
from signalforge_shared.text import statements
from signalforge_shared.untrusted import Untrusted

# The page of a release on GitHub, GitLab, Gitea or Forgejo.
_RELEASE = re.compile(r"/([\w.-]+/([\w.-]+))/(?:releases/tag|-/releases|-/tags)/[^/]")
_VERSION = re.compile(
    r"(?:v|(?:version|release) v?)\d+(?:\.\d+)+\b|\d+(?:\.\d+){2,}\b|\d+\.\d+\S*$", re.IGNORECASE
)
_SUFFIX = re.compile(r"\s+[-–—]\s+((?:(?!\s[-–—]\s).){2,60})$")
_REDDIT_LINK = re.compile(r'<a href="([^"]+)">\[link\]</a>')
_REDDIT_SIGNATURE = re.compile(r"submitted by\s+/u/.*", re.DOTALL)


def entries_of(feed: Feed) -> list[Entry]:
    """An entry that is changed keeps its wording as served, by which it is recognised."""
    originals = feed.originals or [{}] * len(feed.entries)
    texts = footers.removed(feed.entries, [*map(_markup_of, originals)], feed.title.raw)
    tidied = []
    for served, text, original in zip(feed.entries, texts, originals, strict=True):
        entry = _without_outlet(served.model_copy(update={"text": text}), feed.title.raw, original)
        entry = _as_shared_link(_as_release(entry, feed.title.raw), served, original)
        if entry != served:
            wording = Wording(url=served.url, title=served.title, text=served.text)
            entry = entry.model_copy(update={"served": wording})
        tidied.append(entry)
    return tidied


def _markup_of(original: Mapping[str, Any]) -> str:
    bodies = [each.get("value", "") for each in original.get("content", [])]
    return str(max([*bodies, original.get("summary", "")], key=len))


def _without_outlet(entry: Entry, feed_title: str, original: Mapping[str, Any]) -> Entry:
    """Only here is it known whether what follows a title's last dash is the outlet's name."""
    title = entry.title.raw
    suffix = _SUFFIX.search(title)
    if not suffix or statements.headline(title).end <= suffix.start():
        return entry
    sites = filter(None, map(addresses.unwrapped, (entry.url, entry.outlet)))
    names = [feed_title, *re.split(r"\s[-–—|»]\s|: ", feed_title)]
    names.append(original.get("source", {}).get("title", ""))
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
    elif _VERSION.match(title) and feed_title and feed_title.casefold() not in title.casefold():
        title = f"{feed_title}: {title}"
    else:
        return entry
    changes = {"title": markup.title(title), "firsthand": True, "complete": bool(release)}
    return entry.model_copy(update=changes)


def _as_shared_link(entry: Entry, served: Entry, original: Mapping[str, Any]) -> Entry:
    """In a subreddit's feed, an entry's link is its thread, and the article's is in its text."""
    link = _REDDIT_LINK.search(str(original.get("summary", "")))
    if not link or publishers.domain_of(entry.url) != "reddit.com":
        return entry
    url = addresses.clean(html.unescape(link[1])) or entry.url
    changes = {
        "url": url,
        "text": markup.verbatim(_REDDIT_SIGNATURE.sub("", served.text.raw)),
        "discussions": (entry.url,),
        "secondhand": True,
        "complete": url == entry.url,
    }
    return entry.model_copy(update=changes)
