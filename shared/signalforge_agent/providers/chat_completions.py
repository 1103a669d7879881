"""OpenAI's Chat Completions API, which most other servers speak too."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import openai
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from signalforge_agent.providers import Progress, calls, count
from signalforge_agent.providers.troubles import BrokeOff, Garbled
from signalforge_agent.turns import Answer, Call, Prompt, Question, Stop, Turn, Usage
from signalforge_shared.config.models import ModelSettings

_STOPS: dict[str | None, Stop] = {"length": "cut_off", "content_filter": "refused"}
# Servers other than OpenAI's stream a model's thinking, under one of these names.
_THINKING = ("reasoning", "reasoning_content")


class ChatCompletions:
    def __init__(self, client: openai.AsyncOpenAI, settings: ModelSettings) -> None:
        self._client, self._settings = client, settings
        # Ollama ignores the newer name, so it is used only where the older one is refused.
        self._limit = "max_tokens"

    def adapt(self, complaint: str) -> bool:
        if self._limit == "max_tokens" and "max_completion_tokens" in complaint:
            self._limit = "max_completion_tokens"
            return True
        return False

    async def ask(
        self, question: Question, max_tokens: int, tool_choice: str, progress: Progress
    ) -> Answer:
        stream = await self._client.chat.completions.create(
            model=self._settings.model,
            stream=True,
            stream_options={"include_usage": True},
            **self._request(question, max_tokens, tool_choice),
        )
        async with stream:
            return await _read(stream, progress)

    def _request(self, question: Question, max_tokens: int, tool_choice: str) -> dict[str, Any]:
        functions = map(calls.function, question.tools)
        turns = (message for turn in question.turns for message in _messages(turn))
        request: dict[str, Any] = {
            "messages": [{"role": "system", "content": question.system}, *turns],
            "tools": [{"type": "function", "function": function} for function in functions],
            "tool_choice": tool_choice,
            self._limit: max_tokens,
        }
        if self._settings.effort:
            request["reasoning_effort"] = self._settings.effort
        return request


def _messages(turn: Turn) -> Iterator[dict[str, Any]]:
    if isinstance(turn, Prompt):
        yield {"role": "user", "content": turn.text}
    elif isinstance(turn, Answer):
        made = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": calls.encoded(call.arguments)},
            }
            for call in turn.calls
        ]
        yield {"role": "assistant", "content": turn.text} | ({"tool_calls": made} if made else {})
    else:
        for result in turn.each:
            yield {"role": "tool", "tool_call_id": result.call_id, "content": result.text}


async def _read(stream: openai.AsyncStream[ChatCompletionChunk], progress: Progress) -> Answer:
    heard = _Heard(progress)
    if "json" in stream.response.headers.get("content-type", ""):  # this server does not stream
        whole = ChatCompletion.construct(**json.loads(await stream.response.aread()))
        heard.add(whole.choices[0].message, whole.choices[0].finish_reason or "stop")
        progress.usage = _usage(whole.usage)
        return heard.answer()
    async for chunk in stream:
        if chunk.usage:
            progress.usage = _usage(chunk.usage)
        for choice in chunk.choices or ():
            heard.add(choice.delta, choice.finish_reason)
    if not heard.finish_reason:
        raise BrokeOff if progress.began else Garbled
    return heard.answer()


def _usage(usage: CompletionUsage | None) -> Usage:
    details = usage.prompt_tokens_details if usage else None
    return calls.usage(count(usage, "prompt_tokens"), details, count(usage, "completion_tokens"))


@dataclass
class _PartOfCall:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""


@dataclass
class _Heard:
    """An answer, put together from the pieces of its stream."""

    progress: Progress
    text: str = ""
    calls: list[_PartOfCall] = field(default_factory=list)
    finish_reason: str | None = None
    refused: bool = False

    def add(self, delta: Any, finish_reason: str | None) -> None:
        self.progress.began = True
        self.finish_reason = finish_reason or self.finish_reason
        if delta is None:
            return
        self.refused |= bool(delta.refusal)
        self.text += delta.content or ""
        self.progress.output.extend(getattr(delta, p, None) or "" for p in ("content", *_THINKING))
        for piece in delta.tool_calls or ():
            call = self._call_of(getattr(piece, "index", None), piece.id)
            if piece.function:
                call.name = call.name or piece.function.name or ""
                call.arguments += piece.function.arguments or ""
                self.progress.output.append(piece.function.arguments or "")

    def answer(self) -> Answer:
        made = tuple(
            Call(call.id or f"call_{place}", call.name, calls.decoded(call.arguments))
            for place, call in enumerate(self.calls)
        )
        stop = "refused" if self.refused else _STOPS.get(self.finish_reason, "finished")
        return Answer(self.text, made, stop)

    def _call_of(self, index: int | None, call_id: str | None) -> _PartOfCall:
        """Some servers give every call the same index, or none, so a new id begins one too."""
        for call in reversed(self.calls):
            if call_id == call.id if call_id else call.index == index:
                return call
        self.calls.append(_PartOfCall(index, call_id))
        return self.calls[-1]
