"""One small real call, to find out whether a model can be used."""

import contextlib

from signalforge_agent import loop
from signalforge_agent.failures import ModelError, WrongAddressError
from signalforge_agent.model import Model
from signalforge_agent.providers.troubles import PROTOCOLS
from signalforge_agent.spending import Tally
from signalforge_agent.toolbox import Arguments, Toolbox
from signalforge_shared.config.models import ModelSettings

_LONGEST_ANSWER = 1024


async def try_model(settings: ModelSettings) -> None:
    """Raises a ModelError that says what is wrong."""
    try:
        await _call(settings, Tally())
    except WrongAddressError:
        # The key goes to the same server as before, and so never to the other maker's own.
        other = "anthropic" if settings.provider == "openai" else "openai"
        if settings.base_url and await _answers(settings.model_copy(update={"provider": other})):
            raise WrongAddressError(
                f"its server speaks {PROTOCOLS[other]}, and not {PROTOCOLS[settings.provider]}: "
                f'set provider = "{other}"'
            ) from None
        raise


async def _answers(settings: ModelSettings) -> bool:
    """Even a poor answer shows that the protocol is right."""
    tally = Tally()
    with contextlib.suppress(ModelError):
        await _call(settings, tally)
    return any(usage.output_tokens for usage in tally.calls)


async def _call(settings: ModelSettings, tally: Tally) -> None:
    reports = []

    async def report_ready(nothing: Arguments) -> str:
        """Report that you can call tools."""
        reports.append(nothing)
        return "Noted."

    toolbox = Toolbox("doctor", [report_ready])
    task = loop.Task(
        "This is a set-up check.", "Call report_ready.", toolbox, lambda: bool(reports)
    )
    brief = settings.model_copy(update={"max_tokens": min(settings.max_tokens, _LONGEST_ANSWER)})
    async with Model(brief) as model:
        await loop.run(model, task, tally)
