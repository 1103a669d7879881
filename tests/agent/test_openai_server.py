"""Where servers of the OpenAI protocol differ from each other."""

import json

import pytest

from signalforge_agent.failures import DeclinedError
from signalforge_agent.model import Model
from signalforge_agent.spending import Tally
from signalforge_agent.turns import Prompt, Question, Result, Results, Usage
from signalforge_lab.stand_ins.loopback import Answer, in_turn
from signalforge_lab.stand_ins.messages import error, reply
from signalforge_lab.stand_ins.streams import PATHS, RESPONSES, event, streamed
from signalforge_shared.config.models import ModelSettings


async def call(server, route, path="", turns=()):
    server.routes["*"], tally = route, Tally()
    async with Model(
        ModelSettings(model="m", provider="openai", base_url=server.url + path)
    ) as model:
        return await model.call(Question("System.", [], [Prompt("Go."), *turns]), tally), tally


async def test_calls_that_share_an_index_stay_apart_and_cached_tokens_count_once(server):
    calls = [{"index": 0, "id": n, "function": {"name": n, "arguments": "{}"}} for n in "ab"]
    usage = {"prompt_tokens": 900, "prompt_tokens_details": {"cached_tokens": 800}}
    chunk = {
        "choices": [{"delta": {"tool_calls": calls}, "finish_reason": "stop"}],
        "usage": usage | {"completion_tokens": 9},
    }
    answer, tally = await call(server, Answer(f"data: {json.dumps(chunk)}\n\n"))
    assert [each.name for each in answer.calls] == ["a", "b"]
    assert tally.calls == [Usage(100, 0, 800, 9)]


async def test_a_gateway_that_wants_the_newer_name_for_the_limit_gets_it(server):
    refusal = error(400, "Use 'max_completion_tokens' instead.")
    await call(server, streamed(in_turn(refusal, reply(text="Hello."))))
    limits = [[name for name in each.json if name.startswith("max_")] for each in server.requests]
    assert limits == [["max_tokens"], ["max_completion_tokens"]]


async def test_a_gateway_that_asks_for_the_responses_api_gets_it(server):
    refusal = error(400, "To use function tools, use /v1/responses or set reasoning_effort.")
    answer, _ = await call(server, streamed(in_turn(refusal, reply(text="Hello."))))
    assert [each.path for each in server.requests] == [PATHS["openai"], RESPONSES]
    assert answer.text == "Hello."


async def test_reasoning_goes_back_as_it_came_and_nothing_is_stored(server):
    route = streamed(reply(("read", {})))
    answer, _ = await call(server, route, RESPONSES)
    await call(server, route, RESPONSES, [answer, Results((Result(answer.calls[0].id, "Read."),))])
    _, reasoning, called, result = server.requests[1].json["input"]
    assert reasoning["encrypted_content"] == "sealed"
    assert (result["call_id"], result["output"]) == (called["call_id"], "Read.")
    assert server.requests[1].json["store"] is False


async def test_a_response_that_fails_midway_is_named(server):
    failed = {"output": [], "error": {"code": "invalid_prompt", "message": "Flagged."}}
    with pytest.raises(DeclinedError, match="invalid_prompt Flagged"):
        await call(server, Answer(event("response.failed", response=failed)), RESPONSES)
