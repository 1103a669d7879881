"""Applies the owner's commands that concern stories."""

from signalforge_shared.correcting.pen import Pen
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain import commands
from signalforge_shared.domain.commands import Command
from signalforge_shared.errors import BadInputError
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.store import editions, lineages


async def apply(
    transaction: Connection, lineage: str, command: Command, say: Phrases
) -> str | None:
    """None while a page or a close is being written, since it has the stories in view."""
    if isinstance(command, commands.BriefNow):
        return await _brief_now(transaction, lineage, say)
    if not await lineages.try_writing(transaction, lineage):
        return None
    return await _correct(Pen(transaction, lineage, say), command)


async def _correct(pen: Pen, command: Command) -> str:
    match command:
        case commands.GiveFeedback():
            return await pen.feedback(command.action, command.story)
        case commands.Attend():
            return await pen.note(command.action, await pen.story(command.story))
        case commands.FollowTopic():
            return await pen.follow_topic(command.topic, alert=command.alert)
        case commands.Merge():
            return await pen.merge(await pen.story(command.story), await pen.story(command.other))
        case commands.Split():
            return await pen.split(await pen.story(command.story), command.articles)
        case commands.Undo():
            return await pen.undo(command.number)
    raise BadInputError(f"The curator cannot {command.action}.")


async def _brief_now(transaction: Connection, lineage: str, say: Phrases) -> str:
    if lineage != lineages.DEFAULT:
        raise BadInputError(say("refused_lineage"))
    if not await editions.has_news(transaction, lineage):
        raise BadInputError(say("refused_no_news"))
    await editions.request_close(transaction, lineage)
    return say("did_brief_now")
