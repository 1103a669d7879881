"""Checks a source before it is added, and says what it will still need."""

import asyncio

from signalforge.home import Home
from signalforge_collector import discovery
from signalforge_collector.discovery import Found
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds.documents import NotAFeedError
from signalforge_collector.newsletters import mailbox
from signalforge_collector.sources import mastodon
from signalforge_collector.web.client import Web
from signalforge_shared.config.sources import (
    FeedSettings,
    ImapSettings,
    MastodonSettings,
    PageSettings,
    RedditSettings,
    SourceSettings,
    YouTubeSettings,
)
from signalforge_shared.errors import BadInputError, SignalForgeError


async def look_up(source: SourceSettings, url: str, home: Home) -> Found:
    """`source` is what `url` looks like, and the result is what it turns out to be."""
    web = Web(home.settings().collector)
    try:
        return await _ask(web, source, url, home)
    except NotAFeedError as error:
        raise BadInputError(f"{source.label}: {error}") from None
    except mailbox.NoSuchFolderError as error:
        hint = f" Did you mean {error.nearest}?" * bool(error.nearest)
        raise BadInputError(f"{source.label}: {error}{hint}") from None
    except SourceError as error:
        raise SignalForgeError(
            f"{source.label}: {error} Use --no-check to add it anyway."
        ) from None
    finally:
        await web.close()


def advice(source: SourceSettings, home: Home) -> str | None:
    keys, file = home.environment(), home.path / ".env"
    if isinstance(source, ImapSettings) and not keys.get(source.password_env):
        return f"It needs an app password: set {source.password_env} in {file}."
    if isinstance(source, RedditSettings) and not keys.get(source.client_id_env):
        return (
            "Reddit is reported to refuse anonymous readers. If it does, set "
            f"{source.client_id_env} and {source.client_secret_env} in {file}."
        )
    return None


async def _ask(web: Web, source: SourceSettings, url: str, home: Home) -> Found:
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
        case ImapSettings() if password := home.environment().get(source.password_env):
            await asyncio.to_thread(mailbox.check, source, password.strip(), web.limits)
    return Found(source)
