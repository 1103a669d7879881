"""A scripted model's answers, streamed in the protocol that it was asked in.

A script gives whole answers of the Messages API, so that one script serves for every API.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from signalforge_lab.stand_ins.loopback import Answer, Request

PATHS = {"anthropic": "/v1/messages", "openai": "/v1/chat/completions"}
RESPONSES = "/v1/responses"

_PIECE = 200  # characters of a call's arguments in one event
_FINISH_REASONS = {
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
}
_INCOMPLETE: dict[str | None, str] = {
    "length": "max_output_tokens",
    "content_filter": "content_filter",
}


def streamed(script: Answer | Callable[[Request], Answer]) -> Callable[[Request], Answer]:
    """A route. What is neither a message nor an error is passed on as it is."""

    def route(request: Request) -> Answer:
        answer = script(request) if callable(script) else script
        streams = {PATHS["openai"]: _chunks, RESPONSES: _response_events}
        stream = next((streams[path] for path in streams if request.path.endswith(path)), _events)
        kind = answer.body.get("type") if isinstance(answer.body, dict) else None
        if kind == "message":
            return Answer(
                "".join(stream(answer.body)), headers={"content-type": "text/event-stream"}
            )
        if kind == "error" and stream is not _events:
            error = answer.body["error"]
            code = error.get("details", {}).get("error_code")
            body = {"error": {"message": error["message"], "type": error["type"], "code": code}}
            return Answer(body, answer.status, answer.headers)
        return answer

    return route


def event(kind: str, **fields: object) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _events(message: dict[str, Any]) -> Iterator[str]:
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


def _response_events(message: dict[str, Any]) -> Iterator[str]:
    yield event("response.created", response={"status": "in_progress", "output": []})
    output: list[dict[str, Any]] = [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    ]
    for block in message["content"]:
        if block["type"] == "text":
            yield event("response.output_text.delta", delta=block["text"])
            said = {"type": "output_text", "text": block["text"], "annotations": []}
            output.append({"type": "message", "role": "assistant", "content": [said]})
            continue
        pieces = _pieces(block)
        yield from (event("response.function_call_arguments.delta", delta=each) for each in pieces)
        call = {"call_id": block["id"], "name": block["name"], "arguments": "".join(pieces)}
        output.append({"type": "function_call", **call})
    reason = _INCOMPLETE.get(_FINISH_REASONS.get(message["stop_reason"]))
    status, details = ("incomplete", {"reason": reason}) if reason else ("completed", None)
    whole = {"output": output, "usage": message["usage"], "incomplete_details": details}
    yield event(f"response.{status}", response=whole | {"status": status})


def _pieces(call: dict[str, Any]) -> list[str]:
    """Arguments that a script gives as text are sent as they are, so that they can be broken."""
    text = call["input"] if isinstance(call["input"], str) else json.dumps(call["input"])
    return [text[at : at + _PIECE] for at in range(0, len(text), _PIECE)]
