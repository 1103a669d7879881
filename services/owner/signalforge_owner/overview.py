"""What the owner can change, as it stands."""

from signalforge_shared import addresses
from signalforge_shared.config.settings import Interest, Settings
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.corrections import Standing
from signalforge_shared.domain.record import Record
from signalforge_shared.store import corrections


class Watched(Record):
    id: str
    label: str
    address: str
    """Without any login."""
    folder: str | None


class Overview(Record):
    sources: list[Watched]
    interests: tuple[Interest, ...]
    corrections: list[Standing]
    """The latest first."""


async def load(database: Database, lineage: str, settings: Settings) -> Overview:
    return Overview(
        sources=[
            Watched(id=s.id, label=s.label, address=addresses.clean(s.address), folder=s.folder)
            for s in settings.watchlist.values()
        ],
        interests=settings.interests,
        corrections=await corrections.standing(database, lineage),
    )
