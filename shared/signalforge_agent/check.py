"""One small real call, to find out whether a model can be used."""

from signalforge_agent import loop
from signalforge_agent.model import Model
from signalforge_agent.spending import Tally
from signalforge_agent.toolbox import Arguments, Toolbox
from signalforge_shared.config.models import ModelSettings


async def try_model(settings: ModelSettings) -> None:
    """Raises a ModelError that says what is wrong."""
    reports = []

    async def report_ready(nothing: Arguments) -> str:
        """Report that you can call tools."""
        reports.append(nothing)
        return "Noted."

    toolbox = Toolbox("doctor", [report_ready])
    task = loop.Task(
        "This is a set-up check.", "Call report_ready.", toolbox, lambda: bool(reports)
    )
    async with Model(
        settings.model_copy(update={"max_tokens": min(settings.max_tokens, 1024)})
    ) as model:
        await loop.run(model, task, Tally())
