"""What the owner can change, as it stands."""

from signalforge_shared import addresses
from signalforge_shared.config.settings import Interest, Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.corrections import Kind
from signalforge_shared.domain.record import Record
from signalforge_shared.untrusted import Untrusted


class Watched(Record):
    id: str
    label: str
    address: str
    """Without any login."""
    folder: str | None


class Standing(Record):
    """A correction, a piece of feedback or a followed topic that has not been undone."""

    number: int
    kind: Kind
    story_id: str | None
    item_id: str | None
    what: Untrusted


class Overview(Record):
    sources: list[Watched]
    interests: tuple[Interest, ...]
    corrections: list[Standing]
    """The latest first."""


async def load(database: Database, lineage: str, settings: Settings) -> Overview:
    rows = await database.fetch(
        """
        SELECT id AS number, kind, story_id, item_id, what_is_new AS what FROM corrections
        WHERE lineage = $1 ORDER BY id DESC
        """,
        lineage,
    )
    return Overview(
        sources=[
            Watched(id=s.id, label=s.label, address=addresses.clean(s.address), folder=s.folder)
            for s in settings.watchlist.values()
        ],
        interests=settings.interests,
        corrections=[Standing(**row) for row in rows],
    )
