"""A JSON webhook, signed in the manner of the Standard Webhooks specification."""

import base64
import hmac
import time
from dataclasses import dataclass

from signalforge_notifier.messages import Message
from signalforge_notifier.targets import posting
from signalforge_notifier.targets.interface import NotNowError, Part, secret
from signalforge_shared.config.notify import WebhookSettings


@dataclass(frozen=True)
class Webhook:
    settings: WebhookSettings

    def parts(self, message: Message) -> list[Part]:
        return [message.event]

    async def send(self, part: Part, key: str) -> None:
        body, timestamp = posting.encode(part), str(int(time.time()))
        signed = f"{key}.{timestamp}.".encode() + body
        digest = hmac.digest(self._signing_key(), signed, "sha256")
        signature = f"v1,{base64.b64encode(digest).decode()}"
        headers = {
            "webhook-id": key,
            "webhook-timestamp": timestamp,
            "webhook-signature": signature,
        }
        posting.require_success(await posting.post(self.settings.url, body, headers))

    def _signing_key(self) -> bytes:
        given = secret(self.settings.secret_env)
        if self.settings.secret_format == "text":
            return given.encode()
        try:
            return base64.b64decode(given.removeprefix("whsec_"), validate=True)
        except ValueError:
            raise NotNowError(
                f"{self.settings.secret_env} should be whsec_ and then base64.", wait=600
            ) from None
