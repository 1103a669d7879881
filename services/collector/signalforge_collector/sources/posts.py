"""A post on a social network, as entries. It shares a link, says something of its own, or both."""

import datetime
from dataclasses import dataclass

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_shared.text import words
from signalforge_shared.untrusted import Untrusted

_TERMS_OF_A_REMARK = 15  # beside a link, fewer than these only introduce it


@dataclass(frozen=True)
class Card:
    """The preview of a link, in its publisher's words."""

    url: str
    title: str
    description: str


@dataclass(frozen=True)
class Post:
    id: str
    url: str
    text: Untrusted
    published: datetime.datetime
    lang: str | None
    card: Card | None


def entries(post: Post) -> list[Entry]:
    """The poster's words never stand under the link, where they would pass for its publisher's."""
    own = Entry(
        external_id=post.id,
        url=post.url,
        text=post.text,
        published=post.published,
        lang=post.lang,
        complete=True,
    )
    if not (post.card and post.card.title):
        return [own]
    shared = Entry(
        external_id=f"{post.id} link",
        url=post.card.url,
        title=markup.title(post.card.title),
        text=markup.plain(post.card.description),
        published=post.published,
        discussions=(post.url,),
        secondhand=True,
    )
    added = words.terms(post.text.raw) - words.terms(f"{post.card.title} {post.card.description}")
    return [shared, own] if len(added) >= _TERMS_OF_A_REMARK else [shared]
