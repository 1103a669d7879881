"""Posting JSON to a service, and what its answer means. No error repeats the address."""

import asyncio
import json
import math
from collections.abc import Mapping
from typing import Any

import httpx

from signalforge_notifier.targets.interface import NotNowError, RefusedError
from signalforge_shared.untrusted import printable

TIMEOUT_SECONDS = 30

_MEANINGS = {
    400: "The service found fault with the message",
    401: "The service did not accept the token",
    403: "The service does not allow this",
    404: "The service does not know this address, chat or topic",
    410: "The channel has been archived",
}


def encode(body: object) -> bytes:
    """Without escapes, which would double the size of Chinese."""
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


async def post(
    url: str, content: bytes, headers: Mapping[str, str] | None = None
) -> httpx.Response:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS), httpx.AsyncClient(timeout=None) as client:
            return await client.post(
                url,
                content=content,
                headers={"content-type": "application/json", **(headers or {})},
            )
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
        raise RefusedError("Its address or token is not valid.") from None
    except httpx.ConnectError:
        raise NotNowError("Could not connect to the service.") from None
    except (httpx.HTTPError, TimeoutError):
        raise NotNowError("The service did not answer, so this may arrive twice.") from None


def fields(reply: httpx.Response) -> dict[str, Any]:
    """Its JSON, with Telegram's `parameters` lifted to the top."""
    try:
        body = reply.json()
        return {**body, **(body.get("parameters") or {})}
    except (ValueError, TypeError, AttributeError):
        return {}


def require_success(reply: httpx.Response) -> None:
    status, said = reply.status_code, fields(reply)
    if reply.is_success:
        return
    if status in (408, 429) or status >= 500:
        cause = "is limiting our messages" if status == 429 else "has a fault"
        wait = _seconds(said.get("retry_after") or reply.headers.get("retry-after"))
        raise NotNowError(f"The service {cause} (HTTP {status}).", wait)
    detail = str(said.get("description") or said.get("message") or said.get("error") or reply.text)
    # An error page may quote the path, which is the secret.
    detail = (
        ""
        if "/" in detail or "<" in detail
        else f": {' '.join(printable(detail).split())[:100]}".rstrip(": ")
    )
    raise RefusedError(f"{_MEANINGS.get(status, 'The service declined')} (HTTP {status}{detail}).")


def _seconds(value: Any) -> float | None:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return None
    return seconds if math.isfinite(seconds) else None
