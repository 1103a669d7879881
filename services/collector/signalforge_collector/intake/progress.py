"""How far the storing of a long list of entries has come.

Its transaction hides every row until the end. A connection's name is the one thing that other
connections can see at once, so the count is put there.
"""

from signalforge_shared import ids
from signalforge_shared.database.connections import Connection, Database


async def report(transaction: Connection, lineage: str, done: int, total: int) -> None:
    """It lasts until the transaction ends."""
    name = f"{_label(lineage)} {done} {total}"
    await transaction.execute("SELECT set_config('application_name', $1, true)", name)


async def read(database: Database, lineage: str) -> tuple[int, int]:
    """The items that are done, and all that are being stored, by every process together."""
    rows = await database.fetch(
        """
        SELECT application_name FROM pg_stat_activity
        WHERE datname = current_database() AND starts_with(application_name, $1)
        """,
        _label(lineage),
    )
    counts = [name.split()[1:] for (name,) in rows]
    return sum(int(done) for done, _ in counts), sum(int(total) for _, total in counts)


def _label(lineage: str) -> str:
    """Postgres cuts a name at 63 bytes, and changes whatever is not ASCII."""
    return ids.derive("signalforge-intake-", lineage)
