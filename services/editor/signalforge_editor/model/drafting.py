"""One fresh run of a model over an edition's materials."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from signalforge_agent import fences, loop, policies
from signalforge_agent.failures import TooLargeError
from signalforge_agent.model import Model
from signalforge_agent.policies import Policies
from signalforge_agent.spending import Account
from signalforge_agent.toolbox import Toolbox
from signalforge_editor.model.desk import Desk
from signalforge_editor.model.outline import Outline
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.drafts import Draft, Fault
from signalforge_shared.rules import Evidence
from signalforge_shared.rules.drafts import MOST_MUST_KNOW, MOST_STORIES

_LANGUAGES = {"en": "English", "zh-Hant": "Traditional Chinese, as written in Taiwan"}


async def write(
    chosen: ModelSettings,
    evidence: Evidence,
    earlier_faults: Sequence[Fault],
    *,
    database: Database,
    settings: Settings,
    config_file: Path,
) -> tuple[Draft, str]:
    """A draft that passes the rules, and the version of the policies that shaped it."""
    rules = Policies.load(config_file, settings)
    materials = evidence.materials
    account = Account(database, settings, "editor", materials.lineage, materials.edition_id)
    instructions = files(__package__).joinpath("instructions.md").read_text("utf-8")
    system = (
        instructions.format(language=_LANGUAGES[settings.language], most=MOST_STORIES),
        rules.inline(("style", "sources")),
        policies.interests(settings),
    )
    warnings = [fences.quoted(fault.message, 200) for fault in earlier_faults[:10]]
    warning = "\n" + fences.block("an-earlier-draft-was-rejected", warnings) if warnings else ""

    async def attempt(model: Model, stories: int) -> Draft:
        outline = Outline(evidence)
        desk = Desk(outline)
        handlers = (
            desk.submit_brief,
            desk.read_materials,
            desk.read_source,
            desk.read_source_facts,
        )
        task = loop.Task(
            system="\n".join(filter(None, system)),
            prompt=outline.whole(stories) + warning,
            toolbox=Toolbox("editor", [*handlers, rules.read_policy]),
            is_done=lambda: desk.accepted is not None,
        )
        await loop.run(model, task, account)
        assert desk.accepted
        return desk.accepted

    async with Model(chosen) as model:
        stories = len(materials.stories)
        while True:
            try:
                return await attempt(model, stories), rules.version
            except TooLargeError:
                if stories <= MOST_MUST_KNOW:
                    raise
                stories = max(stories // 2, MOST_MUST_KNOW)
