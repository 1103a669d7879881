"""One scripted suite for both providers and all three APIs, through the real SDKs."""

import asyncio
import threading

import pytest

from signalforge_agent import check, loop, model
from signalforge_agent.failures import DeclinedError, ModelError, TooLargeError, UnavailableError
from signalforge_agent.model import Model
from signalforge_agent.spending import Tally
from signalforge_agent.toolbox import Arguments, Toolbox
from signalforge_agent.turns import Usage
from signalforge_lab.stand_ins.loopback import Answer, in_turn
from signalforge_lab.stand_ins.messages import error, reply
from signalforge_lab.stand_ins.streams import PATHS, RESPONSES, streamed
from signalforge_shared.config.models import ModelSettings

pytestmark = pytest.mark.parametrize(("provider", "path"), [*PATHS.items(), ("openai", RESPONSES)])

LONG = "渡輪 " * 150
GOOD = reply(("submit_grade", {"word": LONG}))


class Word(Arguments):
    word: str


@pytest.fixture
def ask(provider, path, server, monkeypatch):
    """Runs a small task against a script. It returns what the tool got, and `ask.tally` the cost."""
    monkeypatch.setattr(model, "RETRY_SECONDS", (0.001, 0.001, 0.001))
    monkeypatch.setenv("TEST_KEY", "dummy-model-key")

    async def run(script, prompt="Go.", route=streamed, **settings):
        given = []

        async def submit_grade(said: Word) -> str:
            """Say a word."""
            given.append(said.word)
            return "Noted."

        server.routes[path] = route(script)
        usual = {"model": "m", "base_url": server.url + path, "api_key_env": "TEST_KEY"}
        task = loop.Task("System.", prompt, Toolbox("grader", [submit_grade]), lambda: bool(given))
        async with Model(ModelSettings(provider=provider, **usual | settings)) as chosen:
            await loop.run(chosen, task, run.tally)
        return given

    run.tally = Tally()
    return run


def cut_short(script):
    def route(request):
        whole = streamed(script)(request)
        return Answer("\n\n".join(whole.body.split("\n\n")[:5]) + "\n\n", headers=whole.headers)

    return route


async def test_an_answer_is_streamed_whole_and_counted(ask, server):
    assert await ask(GOOD) == [LONG]
    assert server.requests[0].json["stream"] is True
    assert ask.tally.calls == [Usage(1000, 0, 0, 100)]


async def test_several_calls_in_one_answer_are_all_made(ask):
    calls = [("submit_grade", {"word": word}) for word in (LONG, "two")]
    assert await ask(reply(*calls, text="Here.")) == [LONG, "two"]


async def test_a_server_that_does_not_stream_is_understood(ask, path):
    call = {"name": "submit_grade", "arguments": '{"word": "one"}'}
    whole = {
        PATHS["anthropic"]: reply(("submit_grade", {"word": "one"})),
        PATHS["openai"]: {"choices": [{"message": {"tool_calls": [{"function": call}]}}]},
        RESPONSES: {"output": [{"type": "function_call", "call_id": "c", **call}]},
    }
    assert await ask(whole[path], route=lambda answer: answer) == ["one"]
    assert ask.tally.calls[0].sent and ask.tally.calls[0].output_tokens


async def test_a_refused_call_goes_back_with_what_to_fix(ask, server):
    await ask(in_turn(reply(("submit_grade", {"word": 7})), GOOD))
    assert "word: Input should be a valid string" in server.requests[1].body.decode()


@pytest.mark.parametrize(
    "hiccup",
    [
        error(429, "See the billing page.", retry_after="0.001"),
        error(500),
        error(529),
        Answer("<html>a proxy</html>"),
        Answer({"junk": True}),
        Answer("event: x\ndata: [1]\n\n", headers={"content-type": "text/event-stream"}),
        Answer('event: error\ndata: {"error": {"type": "overloaded_error"}}\n\n'),
        cut_short(GOOD),
        error(400, "tool_choice is not supported with thinking"),
        reply(text='{"word": "prose"}', stop="end_turn"),
        reply(text="Let me see.", stop="pause_turn"),
        reply(stop="schema_enforcement_failed"),
        reply(("run_shell", {"command": "ls"})),
        reply(("submit_grade", "{word: broken}")),
    ],
)
async def test_a_passing_failure_costs_only_another_call(ask, server, hiccup):
    assert await ask(in_turn(hiccup, GOOD)) == [LONG]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("failure", "kind", "cause"),
    [
        (error(401, "bad key dummy-model-key"), UnavailableError, "key in TEST_KEY was not"),
        (error(402), UnavailableError, "no credit"),
        (error(400, "Your credit balance is too low"), UnavailableError, "no credit"),
        (error(429, code="enforced_spend_limit_reached"), UnavailableError, "spending limit"),
        (error(429, code="insufficient_quota"), UnavailableError, "no credit"),
        (error(403, "not for dummy-model-key"), UnavailableError, r"not for \[key\]"),
        (error(404), UnavailableError, "no such model"),
        (error(429, retry_after="3600"), UnavailableError, "rate-limited"),
        (error(529), UnavailableError, "overloaded"),
        (Answer("<html>"), UnavailableError, "does not speak"),
        (error(400, "prompt is too long"), TooLargeError, "too long"),
        (error(400, code="context_length_exceeded"), TooLargeError, "too long"),
        (error(413), TooLargeError, "too long"),
        (reply(("submit_grade", {"word": "a"}), stop="max_tokens"), TooLargeError, "cut off"),
        (reply(stop="model_context_window_exceeded"), TooLargeError, "cut off"),
        (error(400, "content blocked"), DeclinedError, "content blocked"),
        (error(500), DeclinedError, "server failed"),
        (reply(stop="refusal"), DeclinedError, "refused to answer"),
        (reply(text="I would rather talk.", stop="end_turn"), DeclinedError, "stayed invalid"),
    ],
)
async def test_a_lasting_failure_is_named(ask, failure, kind, cause):
    with pytest.raises(kind, match=cause):
        await ask(failure)


async def test_a_retry_after_of_a_minute_is_waited_out(ask, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    assert await ask(in_turn(error(429, retry_after="60"), GOOD)) == [LONG]
    assert 60 in waits
    assert len(ask.tally.calls) == 1


async def test_calls_that_time_out_or_break_off_are_counted(ask):
    with pytest.raises(UnavailableError, match="broke off"):
        await ask(GOOD, route=cut_short)
    assert [usage.sent > 0 and usage.output_tokens > 50 for usage in ask.tally.calls] == [True] * 4

    ask.tally, over = Tally(), threading.Event()
    with pytest.raises(UnavailableError, match="did not answer in time"):
        await ask(lambda _: over.wait(30) and GOOD, timeout_seconds=0.03, input_usd=1e6)
    over.set()
    assert len(ask.tally.calls) == 4
    assert ask.tally.usd == sum(usage.sent for usage in ask.tally.calls) > 0


async def test_a_question_that_does_not_fit_the_context_is_never_sent(ask, server):
    with pytest.raises(TooLargeError, match="context of 2,048 tokens"):
        await ask(GOOD, prompt="word " * 2000, context_tokens=2048)
    assert not server.requests
    await ask(GOOD, prompt="word " * 500, context_tokens=2048)
    (limit,) = (most for name, most in server.requests[0].json.items() if name.startswith("max_"))
    assert 512 <= limit <= 2048 - 500


async def test_a_makers_key_does_not_go_to_another_server(ask, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-secret")
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-secret")
    with pytest.raises(UnavailableError, match="name the variable that holds it in api_key_env"):
        await ask(error(401), api_key_env=None)
    assert "dummy-secret" not in repr(server.requests)
    await ask(GOOD)
    assert "dummy-model-key" in repr(server.requests[-1].headers)


async def test_the_set_up_check_names_a_wrong_protocol(provider, path, server):
    (other,) = set(PATHS) - {provider}
    settings = ModelSettings(model="m", provider=provider, base_url=server.url + path)
    with pytest.raises(ModelError, match="check model, provider and base_url"):
        await check.try_model(settings)
    server.routes[PATHS[other]] = streamed(reply(("report_ready", {})))
    with pytest.raises(ModelError, match=f'set provider = "{other}"'):
        await check.try_model(settings)
