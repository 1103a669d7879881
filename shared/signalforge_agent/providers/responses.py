"""OpenAI's Responses API."""

import json
from collections.abc import Iterator
from typing import Any

import openai
from openai.types.responses import Response, ResponseOutputItem, ResponseStreamEvent

from signalforge_agent.providers import Progress, calls, count
from signalforge_agent.providers.troubles import BrokeOff, Garbled, Rejected
from signalforge_agent.turns import Answer, Call, Prompt, Question, Results, Stop, Turn, Usage
from signalforge_shared.config.models import ModelSettings

# An error inside a stream comes after the status 200, and has only its code.
_STATUSES: dict[str | None, int] = {None: 500, "server_error": 500, "rate_limit_exceeded": 429}


class Responses:
    def __init__(self, client: openai.AsyncOpenAI, settings: ModelSettings) -> None:
        self._client, self._settings = client, settings

    async def ask(
        self, question: Question, max_tokens: int, tool_choice: str, progress: Progress
    ) -> Answer:
        stream = await self._client.responses.create(
            model=self._settings.model,
            stream=True,
            store=False,  # or the reader's news would be kept on the server for a month
            max_output_tokens=max_tokens,
            **self._request(question, tool_choice),
        )
        async with stream:
            return await _read(stream, progress)

    def _request(self, question: Question, tool_choice: str) -> dict[str, Any]:
        request: dict[str, Any] = {
            "instructions": question.system,
            "input": [item for turn in question.turns for item in _items(turn)],
            # A strict tool would have the model write out every optional field.
            "tools": [
                {"type": "function", "strict": False, **calls.function(tool)}
                for tool in question.tools
            ],
            "tool_choice": tool_choice,
        }
        if self._settings.effort:
            request["reasoning"] = {"effort": self._settings.effort}
        return request


def _items(turn: Turn) -> Iterator[dict[str, Any]]:
    if isinstance(turn, Prompt):
        yield {"role": "user", "content": turn.text}
    elif isinstance(turn, Results):
        for result in turn.each:
            yield {"type": "function_call_output", "call_id": result.call_id, "output": result.text}
    elif turn.original:  # its reasoning is encrypted, and must come back as it was
        yield from (item.to_dict(warnings=False) for item in turn.original)
    else:  # it came by Chat Completions, before the server asked for this API
        for call in turn.calls:
            made = {
                "call_id": call.id,
                "name": call.name,
                "arguments": calls.encoded(call.arguments),
            }
            yield {"type": "function_call", **made}


async def _read(stream: openai.AsyncStream[ResponseStreamEvent], progress: Progress) -> Answer:
    if "json" in stream.response.headers.get("content-type", ""):  # this server does not stream
        whole = Response.construct(**json.loads(await stream.response.aread()))
        progress.output.extend(item.to_json(warnings=False) for item in whole.output)
        return _answer(whole, progress)
    async for event in stream:
        if event.type == "error":
            raise _rejection(event.code, event.message)
        progress.began = True
        progress.output.append(str(getattr(event, "delta", "")))
        if event.type in ("response.completed", "response.incomplete", "response.failed"):
            return _answer(event.response, progress)
    raise BrokeOff if progress.began else Garbled


def _answer(response: Response, progress: Progress) -> Answer:
    progress.began, progress.usage = True, _usage(response)
    if response.error:
        raise _rejection(response.error.code, response.error.message)
    called = (item for item in response.output if item.type == "function_call")
    return Answer(
        text=response.output_text,
        calls=tuple(Call(c.call_id, c.name, calls.decoded(c.arguments)) for c in called),
        stop=_stop(response),
        original=response.output,
    )


def _stop(response: Response) -> Stop:
    reason = response.incomplete_details.reason if response.incomplete_details else None
    if reason == "content_filter" or any(map(_is_refusal, response.output)):
        return "refused"
    return "cut_off" if response.status == "incomplete" else "finished"


def _is_refusal(item: ResponseOutputItem) -> bool:
    return item.type == "message" and any(part.type == "refusal" for part in item.content)


def _rejection(code: str | None, message: str) -> Rejected:
    return Rejected(_STATUSES.get(code, 400), code or "", message)


def _usage(response: Response) -> Usage:
    usage = response.usage
    details = usage.input_tokens_details if usage else None
    return calls.usage(count(usage, "input_tokens"), details, count(usage, "output_tokens"))
