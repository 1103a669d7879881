"""Checks a source before it is added."""

import asyncio
from collections.abc import Mapping

from signalforge_collector import discovery
from signalforge_collector.discovery import Found
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.newsletters import mailbox
from signalforge_collector.sources import mastodon
from signalforge_collector.web.client import Web
from signalforge_shared import addresses
from signalforge_shared.config.sources import (
    FeedSettings,
    ImapSettings,
    MastodonSettings,
    PageSettings,
    SourceSettings,
    YouTubeSettings,
)
from signalforge_shared.errors import BadInputError, SignalForgeError


class UnreadableError(SignalForgeError):
    """The source may be sound, and only away for now."""


def guess(given: str) -> tuple[SourceSettings, str]:
    """The source that an address or an account's name looks like, and the address in full."""
    given = given.strip()
    url = given if "://" in given else f"https://{given}"
    if account := discovery.account(given):
        return account, url
    if not addresses.clean(url):
        raise BadInputError("That is not a web address. It should start with http:// or https://.")
    return discovery.recognise(url) or FeedSettings(url=url), url


async def look_up(web: Web, source: SourceSettings, url: str, keys: Mapping[str, str]) -> Found:
    """`source` is what `url` looks like, and the result is what it turns out to be."""
    try:
        return await _ask(web, source, url, keys)
    except NotAFeedError as error:
        raise BadInputError(f"{source.label}: {error}") from None
    except mailbox.NoSuchFolderError as error:
        hint = f" Did you mean {error.nearest}?" * bool(error.nearest)
        raise BadInputError(f"{source.label}: {error}{hint}") from None
    except SourceError as error:
        raise UnreadableError(f"{source.label}: {error}") from None


async def _ask(web: Web, source: SourceSettings, url: str, keys: Mapping[str, str]) -> Found:
    match source:
        case FeedSettings():
            return await discovery.find(web, url)
        case PageSettings():
            return await discovery.find_list(web, source)
        case YouTubeSettings() if source.channel.startswith("@"):
            channel = await discovery.channel_id(web, url) or source.channel
            return Found(YouTubeSettings(channel=channel))
        case MastodonSettings():
            await mastodon.account_id(web, source, {})
        case ImapSettings() if password := keys.get(source.password_env):
            await asyncio.to_thread(mailbox.check, source, password.strip(), web.limits)
    return Found(source)
