"""Anthropic's Messages API, through its SDK."""

import json
from typing import Any

import anthropic
from anthropic.lib.streaming import AsyncMessageStream
from anthropic.types import Message

from signalforge_agent.providers import CONNECT_SECONDS, NO_KEY, Progress, addresses, count
from signalforge_agent.providers.troubles import BrokeOff, Garbled, Rejected, Unreachable
from signalforge_agent.turns import Answer, Call, Prompt, Question, Stop, Turn, Usage
from signalforge_shared.config.models import ModelSettings

_STOPS: dict[str | None, Stop] = {
    "pause_turn": "paused",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
    "schema_enforcement_failed": "invalid",
}
# An error inside a stream comes after the status 200, and has only its type.
_STATUSES: dict[str | None, int] = {"overloaded_error": 529, "rate_limit_error": 429}
_CACHED = {"type": "ephemeral"}


class Messages:
    def __init__(self, settings: ModelSettings, key: str) -> None:
        self._settings = settings
        self._client = anthropic.AsyncAnthropic(
            api_key=key or NO_KEY,
            base_url=addresses.for_messages(settings.base_url),
            max_retries=0,  # its own would obey a Retry-After of any length
            timeout=anthropic.Timeout(None, connect=CONNECT_SECONDS),
        )
        self._may_force = True

    async def close(self) -> None:
        await self._client.close()

    def adapt(self, complaint: str) -> bool:
        if self._may_force and "tool_choice" in complaint:
            self._may_force = False  # a model that thinks cannot be made to call a tool
            return True
        return False

    async def ask(self, question: Question, max_tokens: int, progress: Progress) -> Answer:
        try:
            async with self._client.messages.stream(
                model=self._settings.model, max_tokens=max_tokens, **self._request(question)
            ) as stream:
                return _answer(await _read(stream, progress))
        except anthropic.APIStatusError as error:
            status = error.status_code
            raise Rejected(
                status if status >= 400 else _STATUSES.get(error.type, 500),
                error.error_code or "",
                str(error.api_message or error.message),
                error.response.headers.get("retry-after", ""),
            ) from None
        except anthropic.APIConnectionError:
            raise (BrokeOff if progress.began else Unreachable) from None
        # The SDK does not check replies, so one of another shape fails in any of these ways.
        except (anthropic.APIError, AttributeError, LookupError, RuntimeError, TypeError):
            raise Garbled from None
        except ValueError:
            if not progress.began:
                raise Garbled from None
            return Answer("", (), "invalid")  # the model wrote arguments that are not JSON

    def _request(self, question: Question) -> dict[str, Any]:
        request: dict[str, Any] = {
            # The tools come before the system prompt, so this caches both.
            "system": [{"type": "text", "text": question.system, "cache_control": _CACHED}],
            "tools": [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
                for tool in question.tools
            ],
            "tool_choice": {"type": "any" if self._may_force else "auto"},
            "messages": list(map(_message, question.turns)),
        }
        if self._settings.effort:
            request["output_config"] = {"effort": self._settings.effort}
        if len(question.turns) > 1:  # a conversation that has gone on once is likely to again
            request["cache_control"] = _CACHED
        return request


def _message(turn: Turn) -> dict[str, Any]:
    if isinstance(turn, Prompt):
        return {"role": "user", "content": turn.text}
    if isinstance(turn, Answer):  # its thinking is signed, and must come back as it was
        return {"role": "assistant", "content": turn.original}
    results = [
        {"type": "tool_result", "tool_use_id": r.call_id, "content": r.text, "is_error": r.refused}
        for r in turn.each
    ]
    return {"role": "user", "content": results}


async def _read(stream: AsyncMessageStream[None], progress: Progress) -> Message:
    message: Message
    if "json" in stream.response.headers.get("content-type", ""):  # this server does not stream
        message = Message.construct(**json.loads(await stream.response.aread()))
        progress.output.extend(block.to_json(warnings=False) for block in message.content)
        progress.began, progress.usage = True, _usage(message)
        return message
    async for event in stream:
        progress.began, progress.usage = True, _usage(stream.current_message_snapshot)
        if event.type == "content_block_delta":
            parts = (
                getattr(event.delta, part, "") for part in ("text", "thinking", "partial_json")
            )
            progress.output.extend(parts)
    if not progress.began:
        raise Garbled
    message = stream.current_message_snapshot
    if not message.stop_reason:
        raise BrokeOff
    return message


def _usage(message: Message) -> Usage:
    names = ("input", "cache_creation_input", "cache_read_input", "output")
    return Usage(*(count(message.usage, f"{name}_tokens") for name in names))


def _answer(message: Message) -> Answer:
    blocks = message.content
    return Answer(
        text="".join(block.text for block in blocks if block.type == "text"),
        calls=tuple(Call(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"),
        stop=_STOPS.get(message.stop_reason, "finished"),
        original=blocks,
    )
