"""One run: a fresh context in which a model works through tools until its task is done."""

from collections.abc import Callable
from dataclasses import dataclass

from anthropic.types import Message, MessageParam, ToolResultBlockParam

from signalforge_agent.failures import DeclinedError, TooLargeError, UnavailableError
from signalforge_agent.model import Model
from signalforge_agent.spending import Meter, Usage
from signalforge_agent.toolbox import Toolbox

MOST_TURNS = 12
MOST_CORRECTIONS = 3

_NUDGE = "Only tool calls count, and the task is not finished. Finish it with the tools."


@dataclass(frozen=True)
class Task:
    system: str
    prompt: str
    toolbox: Toolbox
    is_done: Callable[[], bool]


async def run(model: Model, task: Task, meter: Meter) -> None:
    """Return once the task is done, with no further call to say so. Otherwise raise why not."""
    await meter.require_budget(model.settings)
    await meter.begin(model.settings, task.toolbox.names, task.toolbox.is_allowed)
    if not task.toolbox.is_allowed:
        raise UnavailableError("it would have been offered a tool that its stage may not have")
    messages: list[MessageParam] = [{"role": "user", "content": task.prompt}]
    corrections = 0
    for _ in range(MOST_TURNS):
        answer = await model.call(task.system, task.toolbox.offered, messages)
        await meter.record(model.settings, Usage.of(answer), str(answer.stop_reason)[:40])
        _require_whole(answer)
        # The SDK says of this stop reason that the answer is to be discarded, calls and all.
        if answer.stop_reason == "schema_enforcement_failed" or not answer.content:
            corrections += 1
        else:
            messages.append({"role": "assistant", "content": answer.content})
            results = await _use_tools(answer, task.toolbox)
            if task.is_done():
                return
            if results or answer.stop_reason != "pause_turn":
                messages.append({"role": "user", "content": results or _NUDGE})
                corrections += not results or any(result["is_error"] for result in results)
        if corrections > MOST_CORRECTIONS:
            raise DeclinedError("its answers stayed invalid after correction")
        await meter.require_budget(model.settings)
    raise DeclinedError(f"it did not finish in {MOST_TURNS} turns")


def _require_whole(answer: Message) -> None:
    if answer.stop_reason == "refusal":
        raise DeclinedError("it refused to answer")
    # A call that was cut off may still parse, with its end missing.
    if answer.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        raise TooLargeError("its answer was cut off")


async def _use_tools(answer: Message, toolbox: Toolbox) -> list[ToolResultBlockParam]:
    results: list[ToolResultBlockParam] = []
    for block in answer.content:
        if getattr(block, "type", None) == "tool_use" and block.type == "tool_use":
            outcome = await toolbox.use(block.name, block.input)
            results.append(
                {
                    "type": "tool_result",
                    "tool_use_id": block.id,
                    "content": outcome.text,
                    "is_error": outcome.refused,
                }
            )
    return results
