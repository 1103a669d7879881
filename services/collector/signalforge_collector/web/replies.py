"""A server's reply, and what its status means."""

import datetime
import email.utils
import json
import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from signalforge_collector.failures import DisabledError, SourceError, ThrottledError

T = TypeVar("T")

_DEFAULT_PAUSE_SECONDS = 600
_MEANINGS = {
    401: "The server wants a login or key, and did not accept ours",
    403: "The server refuses to let us in",
    404: "There is nothing at this address",
}


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes
    url: str
    """Where the redirects ended."""
    moved: bool = False
    """There were redirects, and all of them were permanent."""
    next_page: str | None = None

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after", "").strip()
        if (seconds := number(value)) is not None:
            return seconds
        try:
            moment = email.utils.parsedate_to_datetime(value)
        except (ValueError, OverflowError):
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or datetime.UTC)
        return (moment - datetime.datetime.now(datetime.UTC)).total_seconds()

    def require_success(self) -> None:
        if self.status == 429 or (self.status == 503 and self.retry_after is not None):
            wait = self.retry_after
            raise ThrottledError(_DEFAULT_PAUSE_SECONDS if wait is None else wait)
        if self.status == 410:
            raise DisabledError("It is gone for good (HTTP 410): remove it from the watchlist.")
        if not 200 <= self.status < 300:
            other = "The server has a fault" if self.status >= 500 else "The server declined"
            raise SourceError(f"{_MEANINGS.get(self.status, other)} (HTTP {self.status}).")

    def read(self, shape: type[T]) -> T:
        """The JSON of a successful reply."""
        self.require_success()
        try:
            return TypeAdapter(shape).validate_python(parse_json(self.body))
        except ValidationError:
            raise SourceError("The reply is not what this service should send.") from None

    def mentions(self, words: str) -> bool:
        return words.lower().encode() in self.body[:20_000].lower()


def parse_json(document: bytes | str) -> Any:
    try:
        return json.loads(document, parse_float=Decimal, strict=False)
    except RecursionError:
        raise SourceError("The reply is nested too deeply.") from None
    except ValueError:
        raise SourceError("The reply is not valid JSON.") from None


def number(header: str | None) -> float | None:
    try:
        value = float(header or "")
    except ValueError:
        return None
    return value if math.isfinite(value) else None
