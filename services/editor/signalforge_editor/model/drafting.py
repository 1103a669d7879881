"""One fresh run of a model over an edition's materials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from signalforge_agent import fences, loop, policies
from signalforge_agent.failures import ModelError, TooLargeError
from signalforge_agent.model import Model
from signalforge_agent.policies import Policies
from signalforge_agent.spending import Account
from signalforge_agent.toolbox import Handler, Toolbox
from signalforge_editor.model.checking import Checker
from signalforge_editor.model.desk import Desk
from signalforge_editor.model.outline import Outline
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.drafts import Draft, Fault
from signalforge_shared.rules import Evidence
from signalforge_shared.rules.drafts import MOST_MUST_KNOW

_LANGUAGES = {"en": "English", "zh-Hant": "Traditional Chinese, as written in Taiwan"}
_EARLIER_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class Written:
    """A draft that passes the rules, and what is to be said of how it was written."""

    draft: Draft
    left_out: int = 0
    """The sentences and stories that could not be made to pass."""
    unchecked: str = ""
    """Why its sentences had no second reading, if they should have had one."""
    policies: str | None = None


async def write(
    chosen: ModelSettings,
    evidence: Evidence,
    earlier_faults: Sequence[Fault],
    *,
    database: Database,
    settings: Settings,
    config_file: Path,
) -> Written:
    rules = Policies.load(config_file, settings)
    materials = evidence.materials
    account = partial(
        Account, database, settings, "editor", materials.lineage, materials.edition_id
    )
    warnings = [fences.quoted(each.message, 200) for each in earlier_faults[:_EARLIER_FAULTS_SHOWN]]
    warning = "\n" + fences.block("an-earlier-draft-was-rejected", warnings) if warnings else ""

    async with Model(chosen) as model:
        is_checked = settings.judges.check_meaning
        checker = Checker(model, account(), evidence, settings.zone) if is_checked else None
        for stories, is_tight in _sizes(len(materials.stories), materials.most_stories):
            outline = Outline(evidence, settings.zone)
            desk = Desk(outline, checker)
            prompt = outline.whole(stories, tight=is_tight) + warning
            task = _task(desk, prompt, rules, settings, materials.most_stories, tight=is_tight)
            try:
                draft, left_out = await _run(model, task, desk, account())
            except TooLargeError as error:
                too_large = error
            else:
                unchecked = str(checker.failure) if checker and checker.failure else ""
                return Written(draft, left_out, unchecked, rules.version)
    raise too_large


def _sizes(stories: int, most: int) -> Iterator[tuple[int, bool]]:
    """Ever smaller outlines for a small context: how many stories, and whether with one source each."""
    yield stories, False
    yield (stories := min(stories, most)), True
    while stories > MOST_MUST_KNOW:
        yield (stories := max(stories // 2, MOST_MUST_KNOW)), True


def _task(
    desk: Desk, prompt: str, rules: Policies, settings: Settings, most: int, *, tight: bool
) -> loop.Task:
    instructions = files(__package__).joinpath("instructions.md").read_text("utf-8")
    system = (
        instructions.format(language=_LANGUAGES[settings.language], most=most),
        rules.inline(("style", "sources")),
        policies.interests(settings),
    )
    handlers: list[Handler] = [desk.submit_brief, desk.revise_brief]
    if not tight:  # otherwise there is no room for what these would return
        handlers += [
            desk.read_materials,
            desk.read_source,
            desk.read_source_facts,
            rules.read_policy,
        ]
    return loop.Task(
        system="\n".join(filter(None, system)),
        prompt=prompt,
        toolbox=Toolbox("editor", handlers),
        is_done=lambda: desk.accepted is not None,
    )


async def _run(model: Model, task: loop.Task, desk: Desk, account: Account) -> tuple[Draft, int]:
    """A few sentences that stay at fault do not cost the reader the rest of the draft."""
    try:
        await loop.run(model, task, account)
    except ModelError:
        if salvaged := await desk.salvage():
            return salvaged
        raise
    assert desk.accepted
    return desk.accepted, 0
