import base64

import pytest
import standardwebhooks

from signalforge_notifier.targets.interface import NotNowError
from signalforge_notifier.targets.webhook import Webhook
from signalforge_shared.config.notify import WebhookSettings


async def test_the_standard_webhooks_library_accepts_a_standard_secret(server, monkeypatch):
    server.routes["/in"] = {}
    secret = "whsec_" + base64.b64encode(bytes(range(200, 232))).decode()
    webhook = Webhook(WebhookSettings(url=f"{server.url}/in", secret_format="standard"))
    monkeypatch.setenv("WEBHOOK_SECRET", secret)
    await webhook.send({"type": "test"}, "one")
    (sent,) = server.asked("/in")
    assert standardwebhooks.Webhook(secret).verify(sent.body, dict(sent.headers)) == {
        "type": "test"
    }

    monkeypatch.setenv("WEBHOOK_SECRET", "plain words")
    with pytest.raises(NotNowError, match="WEBHOOK_SECRET should be"):
        await webhook.send({"type": "test"}, "two")
