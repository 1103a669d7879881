"""A Mastodon account, through its own server's API."""

import re

from pydantic import AwareDatetime, BaseModel

from signalforge_collector import markup
from signalforge_collector.failures import SourceError, ThrottledError
from signalforge_collector.feeds import dates
from signalforge_collector.records import Lenient, each
from signalforge_collector.sources import posts
from signalforge_collector.sources.interface import MOST_PAGES, Harvest, Harvests, Visit, under
from signalforge_collector.web.client import Web
from signalforge_collector.web.replies import Reply
from signalforge_shared.config.sources import MastodonSettings

_GAP_SECONDS = 1  # 300 in five minutes
_PAGE = 40
_ADDRESS = re.compile(r"https?://\S+")


class Cursor(BaseModel):
    account_id: str = ""
    newest: AwareDatetime | None = None


class _Account(Lenient):
    id: str
    username: str


class _Card(Lenient):
    url: str
    title: str = ""
    description: str = ""


class _Status(Lenient):
    id: str
    uri: str
    created_at: AwareDatetime
    url: str = ""
    content: str = ""
    visibility: str = "public"
    language: str | None = None
    in_reply_to_id: str = ""
    reblog: object = None
    card: _Card | None = None


async def collect(settings: MastodonSettings, visit: Visit) -> Harvests:
    cursor = Cursor.model_validate(visit.cursor)
    token = visit.key(settings.token_env) if settings.token_env else ""
    login = {"authorization": f"Bearer {token}"} if token else {}
    cursor.account_id = cursor.account_id or await account_id(visit.web, settings, login)
    since = cursor.newest or visit.oldest
    # The newest page is always read whole, since its posts may have been edited.
    params = {"limit": str(_PAGE), "exclude_replies": "true", "exclude_reblogs": "true"}
    url = under(settings.address, f"/api/v1/accounts/{cursor.account_id}/statuses")
    for _ in range(MOST_PAGES):
        reply = await visit.paced(url, _GAP_SECONDS, params=params, headers=login)
        reset = dates.read(reply.headers.get("x-ratelimit-reset", ""))
        if reply.status == 429 and reset:
            raise ThrottledError((reset - visit.now).total_seconds())
        _require_account(reply)
        harvest = Harvest()
        statuses = each(_Status, reply.read(list[object]), harvest.dropped)
        for status in statuses:
            if status.reblog or status.in_reply_to_id:
                harvest.dropped["repost_or_reply"] += 1
            elif status.visibility not in ("public", "unlisted"):
                harvest.dropped["not_public"] += 1
            else:
                harvest.entries += posts.entries(_post(status))
        yield harvest
        times = [status.created_at for status in statuses]
        cursor.newest = max(filter(None, [cursor.newest, *times]), default=None)
        if not (reply.next_page and statuses) or (since and min(times) <= since):
            break
        params["max_id"] = statuses[-1].id
    yield Harvest(cursor=cursor)


async def account_id(web: Web, settings: MastodonSettings, login: dict[str, str]) -> str:
    reply = await web.request(
        under(settings.address, "/api/v1/accounts/lookup"),
        params={"acct": settings.account.removeprefix("@").partition("@")[0]},
        headers=login,
    )
    _require_account(reply)
    return reply.read(_Account).id


def _require_account(reply: Reply) -> None:
    if reply.status == 404:
        raise SourceError(
            "The server has no such account. If its profile is at another host, set base_url."
        )
    if reply.status == 401:
        raise SourceError(
            "The server wants an access token: name the variable that holds one in token_env."
        )


def _post(status: _Status) -> posts.Post:
    card = status.card
    return posts.Post(
        id=status.uri,
        url=status.url or status.uri,
        text=markup.plain(_ADDRESS.sub("", markup.from_html(status.content).raw)),
        published=status.created_at,
        lang=status.language,
        card=posts.Card(card.url, card.title, card.description) if card else None,
    )
