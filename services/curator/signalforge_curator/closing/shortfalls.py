"""All that made an edition weaker than it should be, in the words of its brief."""

from collections.abc import Iterator, Sequence

from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.domain.sources import SourceHealth
from signalforge_shared.rendering.briefs import ALL_SOURCES_FAILED
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.store import sources
from signalforge_shared.untrusted import printable

_NAMED_SOURCES = 3


async def of(
    connection: Connection, edition: Edition, curators: Sequence[str], say: Phrases
) -> list[Degradation]:
    found = list(of_sources(await sources.health(connection, edition.lineage), say))
    notices = await connection.fetch(
        "SELECT * FROM notices WHERE edition_id = $1 ORDER BY 3, 4", edition.id
    )
    gave_up = {row["subject"] for row in notices if row["code"] == "curator_fallback"}
    stand_ins = [judge for judge in curators if judge not in gave_up]
    for row in notices:
        said = [say(row["code"], subject=row["subject"], cause=row["cause"])]
        if row["code"] == "curator_fallback" and stand_ins:
            said.append(say("stood_in", names=say.listed(stand_ins)))
        found.append(Degradation(code=row["code"], message=say("space").join(said)))
    return found


def of_sources(health: Sequence[SourceHealth], say: Phrases) -> Iterator[Degradation]:
    broken = [source for source in health if source.state in ("failing", "disabled")]
    if health and len(broken) == len(health):
        yield _naming(ALL_SOURCES_FAILED, broken, say)
        return
    for state, code in (("failing", "source_failed"), ("disabled", "source_disabled")):
        if some := [source for source in broken if source.state == state]:
            yield _naming(code, some, say)
    if silent := [source.name.raw for source in health if source.state == "silent"]:
        names = silent[:_NAMED_SOURCES] + [say("more", count=len(silent) - _NAMED_SOURCES)] * (
            len(silent) > _NAMED_SOURCES
        )
        yield Degradation(
            code="source_silent", message=say("source_silent", names=say.listed(names))
        )


def _naming(code: str, some: Sequence[SourceHealth], say: Phrases) -> Degradation:
    said = [
        f"{each.name.raw}: {each.error.raw if each.error else ''}" for each in some[:_NAMED_SOURCES]
    ]
    if len(some) > _NAMED_SOURCES:
        said.append(say("more_sources", count=len(some) - _NAMED_SOURCES))
    return Degradation(code=code, message=say(code, count=len(some), detail=" ".join(said)))


async def note(
    connection: Connection, edition: Edition, code: str, subject: str, cause: str
) -> None:
    """Have the edition's brief say that something fell short."""
    await connection.execute(
        "INSERT INTO notices VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        *(edition.id, edition.lineage, code, subject, printable(cause)),
    )
