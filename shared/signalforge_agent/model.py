"""One model behind the Messages API: a call, its brief retries, and what its failures mean."""

import asyncio
import os
import re
from collections.abc import Sequence
from types import TracebackType
from typing import Any, Self

import anthropic
from anthropic.types import Message, MessageParam, ToolParam

from signalforge_agent.failures import DeclinedError, ModelError, TooLargeError, UnavailableError
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.untrusted import printable

RETRY_SECONDS = (0.5, 2.0, 6.0)

_HOSTED = "https://api.anthropic.com"
_LONGEST_WAIT_SECONDS = 30
# The API gives these causes no code, and other servers have only their words.
_TOO_LONG = re.compile(
    r"too long|too large|context (?:size|length|window)|exceeds? .*context", re.I
)
_NO_CREDIT = re.compile(r"credit balance|billing|spend.limit|usage limit", re.I)


_NOT_MESSAGES = "its server does not speak the Messages API"


class _Transient(Exception):
    """Worth another try. `failure` is raised if that fails too."""

    def __init__(self, failure: ModelError, retry_after: float = 0) -> None:
        self.failure, self.retry_after = failure, retry_after


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._key = os.environ.get(settings.api_key_env, "").strip()
        if not self._key and not settings.base_url:
            raise UnavailableError(f"{settings.api_key_env} is not set")
        # With both given, the SDK looks for neither in the environment or on disk.
        self._client = anthropic.AsyncAnthropic(
            api_key=self._key or "none",
            base_url=settings.base_url or _HOSTED,
            max_retries=0,  # its own would obey a Retry-After of any length
            timeout=settings.timeout_seconds,
        )
        self._may_force = True

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        await self._client.close()

    async def call(
        self, system: str, tools: Sequence[ToolParam], messages: Sequence[MessageParam]
    ) -> Message:
        delays = iter(RETRY_SECONDS)
        while True:
            try:
                return await self._call_once(system, tools, messages)
            except _Transient as transient:
                delay = next(delays, None)
                if delay is None or transient.retry_after > _LONGEST_WAIT_SECONDS:
                    raise transient.failure from None
                await asyncio.sleep(max(delay, transient.retry_after))

    async def _call_once(
        self, system: str, tools: Sequence[ToolParam], messages: Sequence[MessageParam]
    ) -> Message:
        options: dict[str, Any] = {"tool_choice": {"type": "any" if self._may_force else "auto"}}
        if self.settings.effort:
            options["output_config"] = {"effort": self.settings.effort}
        if len(messages) > 1:  # a conversation that has gone on once is likely to go on again
            options["cache_control"] = {"type": "ephemeral"}
        try:
            async with asyncio.timeout(self.settings.timeout_seconds):
                answer: Message = await self._client.messages.create(
                    model=self.settings.model,
                    max_tokens=self.settings.max_tokens,
                    # The tools come before the system prompt, so this caches both.
                    system=[
                        {"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}
                    ],
                    tools=tools,
                    messages=messages,
                    **options,
                )
        except (anthropic.APITimeoutError, TimeoutError):
            raise _Transient(UnavailableError("it did not answer in time")) from None
        except anthropic.APIConnectionError:
            raise _Transient(UnavailableError("its server could not be reached")) from None
        except anthropic.APIStatusError as error:
            if error.status_code == 400 and self._may_force and "tool_choice" in error.message:
                self._may_force = False  # a model that thinks cannot be made to call a tool
                return await self._call_once(system, tools, messages)
            raise self._meaning_of(error) from None
        except (anthropic.APIError, ValueError):
            raise _Transient(UnavailableError(_NOT_MESSAGES)) from None
        if not isinstance(getattr(answer, "content", None), list):  # the SDK does not check replies
            raise _Transient(UnavailableError(_NOT_MESSAGES))
        return answer

    def _meaning_of(self, error: anthropic.APIStatusError) -> Exception:
        status, code = error.status_code, error.error_code or ""
        said = printable(error.api_message or "")
        said = " ".join((said.replace(self._key, "[key]") if self._key else said).split())[:200]
        if status == 401:
            return UnavailableError(f"the key in {self.settings.api_key_env} was not accepted")
        if status == 402 or _NO_CREDIT.search(f"{code} {said}"):
            return UnavailableError("its account has no credit, or has reached a spending limit")
        if status == 404:
            return UnavailableError("the server has no such model; check model and base_url")
        if status == 413 or code.startswith("request_") or _TOO_LONG.search(said):
            return TooLargeError("the question was too long for it")
        if status == 500:
            return _Transient(DeclinedError("its server failed (HTTP 500)"))
        if status in (408, 409, 429) or status > 500:
            after = error.response.headers.get("retry-after", "")
            cause = "it is rate-limited" if status == 429 else "its server is overloaded or down"
            wait = float(after) if after.replace(".", "", 1).isdecimal() else 0
            return _Transient(UnavailableError(f"{cause} (HTTP {status})"), wait)
        refusal = f"the request was refused (HTTP {status}: {code or said})"
        return (
            DeclinedError(refusal)
            if status in (400, 422) and not code
            else UnavailableError(refusal)
        )
