"""A scripted model's answers, streamed in the protocol that it was asked in.

A script gives whole answers of the Messages API, so that one script serves for both providers.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from signalforge_lab.stand_ins.loopback import Answer, Request

PATHS = {"anthropic": "/v1/messages", "openai": "/v1/chat/completions"}

_PIECE = 200  # characters of a call's arguments in one event
_FINISH_REASONS = {
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}


def streamed(script: Answer | Callable[[Request], Answer]) -> Callable[[Request], Answer]:
    """A route. What is neither a message nor an error is passed on as it is."""

    def route(request: Request) -> Answer:
        answer = script(request) if callable(script) else script
        as_chat = request.path.endswith(PATHS["openai"])
        kind = answer.body.get("type") if isinstance(answer.body, dict) else None
        if kind == "message":
            events = (_chunks if as_chat else _events)(answer.body)
            return Answer("".join(events), headers={"content-type": "text/event-stream"})
        if kind == "error" and as_chat:
            error = answer.body["error"]
            code = error.get("details", {}).get("error_code")
            body = {"error": {"message": error["message"], "type": error["type"], "code": code}}
            return Answer(body, answer.status, answer.headers)
        return answer

    return route


def _events(message: dict[str, Any]) -> Iterator[str]:
    def event(kind: str, **fields: object) -> str:
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

    so_far = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    yield event("message_start", message=message | so_far)
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, deltas = block | {"text": ""}, [{"type": "text_delta", "text": block["text"]}]
        else:
            empty = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": part} for part in _pieces(block)]
        yield event("content_block_start", index=index, content_block=empty)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    usage = {"output_tokens": message["usage"]["output_tokens"]}
    yield event("message_delta", delta={"stop_reason": message["stop_reason"]}, usage=usage)
    yield event("message_stop")


def _chunks(message: dict[str, Any]) -> Iterator[str]:
    def chunk(**fields: object) -> str:
        return f"data: {json.dumps({'object': 'chat.completion.chunk', **fields})}\n\n"

    def delta(finish_reason: str | None = None, **fields: object) -> str:
        return chunk(choices=[{"index": 0, "delta": fields, "finish_reason": finish_reason}])

    yield delta(role="assistant")
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            yield delta(content=block["text"])
            continue
        opening = {"id": block["id"], "type": "function", "function": {"name": block["name"]}}
        yield delta(tool_calls=[{"index": index, **opening}])
        for part in _pieces(block):
            yield delta(tool_calls=[{"index": index, "function": {"arguments": part}}])
    yield delta(_FINISH_REASONS.get(message["stop_reason"], "stop"))
    sent, written = message["usage"]["input_tokens"], message["usage"]["output_tokens"]
    yield chunk(choices=[], usage={"prompt_tokens": sent, "completion_tokens": written})
    yield "data: [DONE]\n\n"


def _pieces(call: dict[str, Any]) -> list[str]:
    """Arguments that a script gives as text are sent as they are, so that they can be broken."""
    text = call["input"] if isinstance(call["input"], str) else json.dumps(call["input"])
    return [text[at : at + _PIECE] for at in range(0, len(text), _PIECE)]
