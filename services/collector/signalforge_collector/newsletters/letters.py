"""One mail, read as a newsletter."""

import email
import email.policy
import email.utils
import re
from dataclasses import dataclass
from email.message import EmailMessage

from signalforge_collector.feeds import decoding
from signalforge_collector.newsletters import adverts, blocks, chores, digests
from signalforge_collector.newsletters.blocks import Block
from signalforge_shared import addresses

_LARGEST_BODY = 2_000_000
_MOST_BLOCKS = 3000
_HEADERS = ("message-id", "from", "subject", "list-unsubscribe", "archived-at", "list-post")
_BRACKETED = re.compile(r"<([^<>]+)>")


class UnreadableError(Exception):
    """The message is the reason under which the mail is counted."""


@dataclass(frozen=True)
class Letter:
    message_id: str
    sender: str
    """An address in lower case."""
    sender_name: str
    subject: str
    text: str
    stories: list[digests.Story]
    """Empty for an essay."""
    web_link: str
    """Where the mail itself can be read, if it says."""
    links: list[str]
    adverts: int


def read(raw: bytes) -> Letter:
    try:
        message = email.message_from_bytes(raw, policy=email.policy.default)
        headers = {name: str(message.get(name, "")) for name in _HEADERS}
        whole = _blocks(message)
    # The standard library's parser raises each of these on some damaged header.
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        raise UnreadableError("corrupt") from None
    kept, sponsors = adverts.removed(chores.removed(whole, _links_in(headers["list-unsubscribe"])))
    name, address = email.utils.parseaddr(headers["from"])
    subject = " ".join(headers["subject"].split())
    own_title = [block.title_url for block in kept if block.title_url and block.title == subject]
    archived = _links_in(headers["archived-at"] + headers["list-post"])
    return Letter(
        message_id=headers["message-id"].strip(),
        sender=address.lower(),
        sender_name=name,
        subject=subject,
        text="\n".join(block.text for block in kept if block.text not in ("", subject)),
        stories=digests.stories(kept),
        web_link=next(iter(archived + own_title), ""),
        links=[link.url for block in whole for link in block.links],
        adverts=sponsors,
    )


def _blocks(message: EmailMessage) -> list[Block]:
    body = message.get_body(("html", "plain"))
    content = body.get_payload(decode=True) if body else None
    if not body or not isinstance(content, bytes):
        raise UnreadableError("empty")
    if len(content) > _LARGEST_BODY:
        raise UnreadableError("too_large")
    text = decoding.decode(content, str(body.get("content-type", "")))
    found = blocks.of_html(text) if body.get_content_subtype() == "html" else blocks.of_text(text)
    if len(found) > _MOST_BLOCKS:
        raise UnreadableError("too_large")
    return found


def _links_in(header: str) -> list[str]:
    links = (addresses.clean("".join(link.split())) for link in _BRACKETED.findall(header))
    return list(filter(None, links))
