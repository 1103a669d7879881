"""What every judge does."""

from typing import Protocol

from signalforge_curator.look_back import LookBack
from signalforge_shared.database.connections import Connection


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    async def decide(self, connection: Connection, look_back: LookBack, *, closing: bool) -> None:
        """Decide the waiting items through Tools. Those that it leaves go to the next judge.

        `closing` means that the edition is sealed, so no item may wait for a fuller page.
        """
