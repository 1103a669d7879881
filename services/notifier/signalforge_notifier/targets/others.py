"""Any service that Apprise knows."""

import asyncio
import logging
import os
from dataclasses import dataclass

from signalforge_notifier.messages import Message
from signalforge_notifier.targets.chats import numbered
from signalforge_notifier.targets.interface import NotNowError, Part, RefusedError, secret
from signalforge_shared.config.notify import AppriseSettings

_USUAL_LIMIT = 1000
_ROOM_FOR_TITLE = 80


@dataclass(frozen=True)
class Apprise:
    settings: AppriseSettings

    def parts(self, message: Message) -> list[Part]:
        import apprise

        logging.getLogger("apprise").setLevel(logging.CRITICAL)  # its warnings quote the address
        service = apprise.Apprise.instantiate(os.environ.get(self.settings.url_env) or "none")
        limit = service.body_maxlen if service else _USUAL_LIMIT
        return numbered(message, max(limit - _ROOM_FOR_TITLE, limit // 2))

    async def send(self, part: Part, key: str) -> None:
        import apprise

        logging.getLogger("apprise").setLevel(logging.CRITICAL)
        services = apprise.Apprise()
        if not services.add(secret(self.settings.url_env)):
            raise RefusedError(
                f"Apprise does not understand the address in {self.settings.url_env}."
            )
        text = apprise.NotifyFormat.TEXT
        if not await asyncio.to_thread(
            services.notify, part["message"], part["title"], body_format=text
        ):
            raise NotNowError(
                "Apprise could not deliver it; `apprise -vv` with the same address says why."
            )
