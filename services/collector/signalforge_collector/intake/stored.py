"""What intake knows of the items that are stored."""

from dataclasses import dataclass

from signalforge_shared import addresses
from signalforge_shared.domain.items import Item


@dataclass
class Stored:
    """An item as intake needs it. Planning brings it up to date."""

    item: Item
    """Its latest version."""
    source_id: str
    external_id: str
    address: str
    sole: bool
    secondhand: bool
    wordings: set[str]
    """The keys of all its versions. A headline that changes back is no further edit."""
    to_reread: bool = False
    """It was stored under earlier rules for addresses and text, and not listed again since."""

    @property
    def place(self) -> str:
        """Its address by today's rules."""
        return addresses.canonical(self.item.url) if self.to_reread else self.address
