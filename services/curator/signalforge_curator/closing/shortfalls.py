"""All that made an edition weaker than it should be, in the words of its brief."""

from collections.abc import Collection, Iterator, Sequence

from signalforge_curator import storage
from signalforge_curator.look_back import LookBack
from signalforge_curator.selecting.developments import History
from signalforge_curator.storage.editions import Notice, Tally
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.domain.sources import SourceHealth
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.briefs import ALL_SOURCES_FAILED
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.store import sources

_NAMED_SOURCES = 3


async def of(
    connection: Connection,
    look_back: LookBack,
    tally: Tally,
    history: History,
    missing_models: Collection[str],
) -> list[Degradation]:
    edition, say = look_back.edition, phrases.of(look_back.settings.language)
    found = list(of_sources(await sources.health(connection, edition.lineage), say))
    found += _of_notices(await storage.editions.notices(connection, edition.id), tally.judges, say)
    for code, happened, fields in (
        ("items_failed", tally.counts.failed, {"count": tally.counts.failed}),
        ("no_embeddings", missing_models, {"subject": ", ".join(missing_models)}),
        ("edition_failed", history.follows_a_failure, {}),
    ):
        if happened:
            found.append(Degradation(code=code, message=say(code, **fields)))
    return found


def _of_notices(
    notices: Sequence[Notice], judges: Sequence[str], say: Phrases
) -> Iterator[Degradation]:
    gave_up = {notice.subject for notice in notices if notice.code == "curator_fallback"}
    stand_ins = [judge for judge in judges if judge not in gave_up]
    for notice in notices:
        said = [say(notice.code, subject=notice.subject, cause=notice.cause)]
        if notice.code == "curator_fallback" and stand_ins:
            said.append(say("stood_in", names=say.listed(stand_ins)))
        yield Degradation(code=notice.code, message=say("space").join(said))


def of_sources(health: Sequence[SourceHealth], say: Phrases) -> Iterator[Degradation]:
    health = [source.without_address() for source in health]  # a brief is sent and published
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
