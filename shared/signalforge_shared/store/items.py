"""Reading items and their facts."""

from collections.abc import Iterable

from signalforge_shared.database.connections import Database
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item

Version = tuple[str, int]  # an item's id, and the number of one of its versions


async def load(database: Database, lineage: str, versions: Iterable[Version]) -> list[Item]:
    """Return those that the lineage holds, in the order asked for."""
    rows = await database.fetch(
        """
        SELECT i.*
        FROM unnest($2::text[], $3::integer[]) WITH ORDINALITY AS wanted (id, version, place)
        JOIN versioned_items i USING (id, version)
        WHERE i.lineage = $1
        ORDER BY wanted.place
        """,
        lineage,
        *columns(versions),
    )
    return [Item.model_validate(dict(row)) for row in rows]


async def load_facts(database: Database, lineage: str, versions: Iterable[Version]) -> list[Fact]:
    rows = await database.fetch(
        """
        SELECT f.*
        FROM unnest($2::text[], $3::integer[]) AS wanted (item_id, version)
        JOIN facts f USING (item_id, version)
        WHERE f.lineage = $1
        ORDER BY f.item_id, f.version, f.span, f.id
        """,
        lineage,
        *columns(versions),
    )
    return [Fact.model_validate(dict(row)) for row in rows]


def columns(versions: Iterable[Version]) -> tuple[list[str], list[int]]:
    """The ids and the numbers of distinct versions, as `unnest` takes them."""
    distinct = dict.fromkeys(versions)
    return [item_id for item_id, _ in distinct], [version for _, version in distinct]
