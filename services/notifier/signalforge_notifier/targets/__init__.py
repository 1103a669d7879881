"""The kinds of target."""

from collections.abc import Callable
from typing import Any

from signalforge_notifier.targets import chats, mail, others, webhook
from signalforge_notifier.targets.interface import Target
from signalforge_shared.config.notify import TargetSettings

_KINDS: dict[str, Callable[[Any], Target]] = {
    "apprise": others.Apprise,
    "discord": chats.Discord,
    "email": mail.Email,
    "ntfy": chats.Ntfy,
    "slack": chats.Slack,
    "telegram": chats.Telegram,
    "webhook": webhook.Webhook,
}


def of(settings: TargetSettings) -> Target:
    return _KINDS[settings.kind](settings)
