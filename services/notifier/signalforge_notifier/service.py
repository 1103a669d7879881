"""The notifier. An event only wakes it: what is still to be sent is in Postgres."""

import asyncio
import contextlib

import structlog

from signalforge_notifier import deliveries
from signalforge_notifier.messages import FeedbackLinks
from signalforge_shared.bus.service import Service
from signalforge_shared.config.notify import TargetSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.events import BriefPublished, EditionFailed, Event
from signalforge_shared.feedback_links import Signer

log = structlog.get_logger()

_LOOK_SECONDS = 5


async def wire(service: Service) -> None:
    notifier = Notifier(service)
    service.resources.push_async_callback(notifier.close)
    service.on(BriefPublished, notifier.wake)
    service.on(EditionFailed, notifier.wake)
    service.every(_LOOK_SECONDS, notifier.wake)


class Notifier:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._work: dict[str, asyncio.Task[None]] = {}

    async def wake(self, event: Event | None = None) -> None:
        """Each target has its own task, so a slow one delays no other."""
        for target in self._service.config.current().notify:
            if target.id not in self._work or self._work[target.id].done():
                self._work[target.id] = asyncio.create_task(self._attend(target))

    async def close(self) -> None:
        """A part that is on its way gets a moment to be recorded, or it would be sent twice."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._work.values()), 1.5)

    async def _attend(self, target: TargetSettings) -> None:
        settings = self._service.config.current()
        try:
            await deliveries.attend(self._service.pool, target, settings, self._links(settings))
        except Exception:
            log.exception("a delivery broke off, and will be tried again", target=target.label)

    def _links(self, settings: Settings) -> FeedbackLinks | None:
        """Without a public address, they work only on the machine that SignalForge runs on."""
        told = self._service.environment
        if not settings.owner.enabled or not (key := told.link_key.get_secret_value()):
            return None
        reader_url = settings.reader.public_url or f"http://127.0.0.1:{told.reader_port}"
        return FeedbackLinks(reader_url, Signer(key))
