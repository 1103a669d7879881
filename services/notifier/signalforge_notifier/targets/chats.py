"""Slack, Discord, Telegram and ntfy. Each is told, where it can be, to make nothing live."""

import os
from dataclasses import dataclass

from signalforge_notifier import chat
from signalforge_notifier.messages import Message
from signalforge_notifier.targets import posting
from signalforge_notifier.targets.interface import Part, secret
from signalforge_shared.config.notify import (
    DiscordSettings,
    NtfySettings,
    SlackSettings,
    TelegramSettings,
)

_SUPPRESS_EMBEDS = 4
# At 4,096 bytes ntfy turns a message into an attachment, and it takes 8,192 of JSON.
_NTFY_BYTES = 3900


@dataclass(frozen=True)
class Slack:
    settings: SlackSettings

    def parts(self, message: Message) -> list[Part]:
        quiet = {"unfurl_links": False, "unfurl_media": False}
        return [{"text": text, **quiet} for text in chat.parts(message.blocks, chat.SLACK)]

    async def send(self, part: Part, key: str) -> None:
        posting.require_success(
            await posting.post(secret(self.settings.url_env), posting.encode(part))
        )


@dataclass(frozen=True)
class Discord:
    settings: DiscordSettings

    def parts(self, message: Message) -> list[Part]:
        quiet = {"allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
        return [{"content": text, **quiet} for text in chat.parts(message.blocks, chat.DISCORD)]

    async def send(self, part: Part, key: str) -> None:
        url = secret(self.settings.url_env)
        # Without `wait`, it answers with success even if the message was not saved.
        url += ("&" if "?" in url else "?") + "wait=true"
        posting.require_success(await posting.post(url, posting.encode(part)))


@dataclass(frozen=True)
class Telegram:
    settings: TelegramSettings

    def parts(self, message: Message) -> list[Part]:
        quiet = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
        return [{"text": text, **quiet} for text in chat.parts(message.blocks, chat.TELEGRAM)]

    async def send(self, part: Part, key: str) -> None:
        url = (
            f"{self.settings.base_url.rstrip('/')}/bot{secret(self.settings.token_env)}/sendMessage"
        )
        reply = await posting.post(url, posting.encode(part | {"chat_id": self.settings.chat_id}))
        if moved_to := posting.fields(reply).get("migrate_to_chat_id"):  # the group has grown
            reply = await posting.post(url, posting.encode(part | {"chat_id": moved_to}))
        posting.require_success(reply)


@dataclass(frozen=True)
class Ntfy:
    settings: NtfySettings

    def parts(self, message: Message) -> list[Part]:
        return numbered(message, _NTFY_BYTES)

    async def send(self, part: Part, key: str) -> None:
        token = os.environ.get(self.settings.token_env, "").strip()
        body = posting.encode(part | {"topic": secret(self.settings.topic_env)})
        headers = {"authorization": f"Bearer {token}"} if token else {}
        posting.require_success(await posting.post(self.settings.base_url, body, headers))


def numbered(message: Message, limit: int) -> list[Part]:
    """Plain text under a title, for services that show each message apart."""
    texts = chat.parts(message.blocks[1:], chat.plain(limit))
    return [
        {"title": message.title + f" ({number}/{len(texts)})" * (len(texts) > 1), "message": text}
        for number, text in enumerate(texts, 1)
    ]
