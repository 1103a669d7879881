"""One run: a fresh context in which a model works through tools until its task is done."""

from collections.abc import Callable
from dataclasses import dataclass

from signalforge_agent.failures import DeclinedError, TooLargeError, UnavailableError
from signalforge_agent.model import Model
from signalforge_agent.spending import Meter
from signalforge_agent.toolbox import Toolbox
from signalforge_agent.turns import Answer, Prompt, Question, Results, Turn

MOST_TURNS = 12
MOST_CORRECTIONS = 3

_NUDGE = Prompt("Only tool calls count, and the task is not finished. Finish it with the tools.")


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
    turns: list[Turn] = [Prompt(task.prompt)]
    corrections = 0
    for _ in range(MOST_TURNS):
        answer = await model.call(Question(task.system, task.toolbox.offered, turns), meter)
        _require_whole(answer)
        if answer.stop == "invalid" or not (answer.text or answer.calls):
            corrections += 1
        elif answer.calls:
            results = [await task.toolbox.use(call) for call in answer.calls]
            if task.is_done():
                return
            turns += [answer, Results(tuple(results))]
            corrections += any(result.refused for result in results)
        elif task.is_done():
            return
        elif answer.stop == "paused":
            turns.append(answer)
        else:
            turns += [answer, _NUDGE]
            corrections += 1
        if corrections > MOST_CORRECTIONS:
            raise DeclinedError("its answers stayed invalid after correction")
    raise DeclinedError(f"it did not finish in {MOST_TURNS} turns")


def _require_whole(answer: Answer) -> None:
    if answer.stop == "refused":
        raise DeclinedError("it refused to answer")
    # A call that was cut off may still parse, with its end missing.
    if answer.stop == "cut_off":
        raise TooLargeError("its answer was cut off")
