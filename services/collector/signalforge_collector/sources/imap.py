"""The newsletters in a mail folder.

Every entry has an exact id, so it never merges with another source's item. That lets the reader
tell a newsletter's words by their source alone, and keep them off a public site.
"""

import asyncio
import datetime

from signalforge_collector import markup
from signalforge_collector.entries import Entry
from signalforge_collector.newsletters import letters, mailbox, tracking
from signalforge_collector.newsletters.letters import Letter
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit
from signalforge_collector.web.client import Web
from signalforge_shared import addresses, ids
from signalforge_shared.config.sources import ImapSettings

_HOW = "an app password from your mail provider"


async def collect(settings: ImapSettings, visit: Visit) -> Harvests:
    password = visit.required_key(settings.password_env, _HOW)
    position = mailbox.Position.model_validate({"since": visit.oldest, **visit.cursor})
    for _ in range(MOST_PAGES):
        batch = await asyncio.to_thread(
            mailbox.fetch, settings, password, visit.web.limits, position
        )
        for mail in batch.mails:
            yield await _harvest(mail, settings, visit)
        yield Harvest(cursor=(position := batch.position))
        if not batch.has_more:
            break


async def entries(letter: Letter, arrived: datetime.datetime, web: Web | None) -> list[Entry]:
    """Without `web`, no tracker is asked where it leads."""
    wanted = [story.link for story in letter.stories] or [letter.web_link]
    leads_to = await tracking.destinations(web, list(filter(None, wanted)), letter.links)
    mail = Entry(
        external_id=letter.message_id or ids.derive("", letter.sender, letter.subject, arrived),
        published=arrived,
        outlet=letter.sender_name or letter.sender.rpartition("@")[2],
        exact_id=True,
    )
    if not letter.stories:
        essay = {
            "url": leads_to.get(letter.web_link, ""),
            "title": markup.title(letter.subject),
            "text": markup.plain(letter.text),
            "complete": True,
        }
        return [mail.model_copy(update=essay)]
    found: dict[str, Entry] = {}
    # A table of contents repeats the stories, and the fuller telling is the one to keep.
    for story in letter.stories:
        url = leads_to[story.link]
        name = ids.derive("", addresses.canonical(url) or story.title)
        told = {
            "external_id": f"{mail.external_id} {name}",
            "url": url,
            "title": markup.title(story.title),
            "text": markup.plain("\n".join(story.paragraphs)),
            "secondhand": True,
        }
        if name not in found or not found[name].text:
            found[name] = mail.model_copy(update=told)
    return list(found.values())


async def _harvest(mail: mailbox.Mail, settings: ImapSettings, visit: Visit) -> Harvest:
    harvest = Harvest()
    if mail.raw is None or (visit.oldest and mail.arrived < visit.oldest):
        harvest.dropped["too_large" if mail.raw is None else "too_old"] += 1
        return harvest
    try:
        letter = await asyncio.to_thread(letters.read, mail.raw)
    except letters.UnreadableError as reason:
        harvest.dropped[str(reason)] += 1
        return harvest
    if settings.senders and not any(_is_from(letter.sender, each) for each in settings.senders):
        harvest.dropped["other_sender"] += 1
        return harvest
    harvest.dropped["sponsored"] += letter.adverts
    harvest.entries = await entries(
        letter, mail.arrived, visit.web if settings.resolve_links else None
    )
    return harvest


def _is_from(address: str, sender: str) -> bool:
    sender = sender.lower().removeprefix("@")
    return address == sender or address.endswith((f"@{sender}", f".{sender}"))
