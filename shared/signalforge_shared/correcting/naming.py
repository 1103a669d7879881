"""Which story or article the user means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from signalforge_shared import addresses
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError
from signalforge_shared.text import statements

# An id without a digit could as well be a word, such as "semiconductor".
_ID_OR_ADDRESS = re.compile(r"[si](?=.*\d)[a-z2-7]{12}|\S+://\S+")
_ARTICLES_LISTED = 20
_IS_NAMED = "($2 IN (i.id, i.external_id, nullif(i.url, '')) OR i.address = nullif($3, ''))"


@dataclass(frozen=True)
class Entry:
    """A ledger entry, with the names of its article."""

    id: int
    edition_id: int
    change_type: ChangeType
    quote: str
    item_id: str
    version: int
    external_id: str
    address: str
    url: str
    title: str

    @property
    def headline(self) -> str:
        return statements.headline(self.title).text


@dataclass(frozen=True)
class Article:
    item_id: str
    version: int
    title: str
    stands_for_story: bool
    """Not so for a read, or for an item that is only about a development."""


class UnknownStoryError(BadInputError):
    def __init__(self, lineage: str, named: str) -> None:
        super().__init__(
            f"The lineage {lineage} has no story {named!r}. Give a story's id, as its page "
            "shows it, or the address of one of its articles; `signalforge why URL` traces one."
        )


def is_plainly_id_or_address(named: str) -> bool:
    return bool(_ID_OR_ADDRESS.fullmatch(named))


async def story(database: Database, lineage: str, named: str) -> str | None:
    """The story that an id means, or that the article at an address is in."""
    found: str | None = await database.fetchval(
        f"""
        SELECT survivor_id FROM stories WHERE lineage = $1 AND id = $2
        UNION ALL
        SELECT story_id FROM items i JOIN placements p ON p.item_id = i.id
        WHERE i.lineage = $1 AND {_IS_NAMED}
        """,
        *(lineage, named, addresses.canonical(named)),
    )
    return found


async def article(database: Database, lineage: str, named: str) -> Article:
    """The article itself, which need not be in a story, or else the one that stands for a story."""
    row = await database.fetchrow(
        f"""
        SELECT i.id AS item_id, v.version, v.title, EXISTS (
            SELECT FROM ledger_entries l JOIN development_items m ON m.entry_id = l.id
            WHERE l.item_id = i.id AND m.reports
        ) AND NOT EXISTS (
            SELECT FROM briefs b WHERE b.lineage = $1 AND b.edition_id >= i.edition_id
              AND b.content -> 'reads' @> jsonb_build_array(jsonb_build_object('item_id', i.id))
        ) AS stands_for_story
        FROM items i JOIN item_versions v ON v.item_id = i.id
        WHERE i.lineage = $1 AND {_IS_NAMED} ORDER BY i.position, v.version DESC LIMIT 1
        """,
        *(lineage, named, addresses.canonical(named)),
    )
    if row:
        return Article(**row)
    story_id = await story(database, lineage, named)
    if not story_id or not (own := await entries(database, story_id)):
        raise UnknownStoryError(lineage, named)
    changes = [each for each in own if each.change_type != ChangeType.NO_MATERIAL_CHANGE]
    latest = (changes or own)[-1]
    return Article(latest.item_id, latest.version, latest.title, stands_for_story=True)


async def entries(database: Database, story_id: str) -> list[Entry]:
    """Oldest first."""
    rows = await database.fetch(
        """
        SELECT l.id, l.edition_id, l.change_type, l.quote, l.item_id, l.version, i.external_id,
               i.address, i.url, v.title
        FROM story_entries l JOIN items i ON i.id = l.item_id
        JOIN item_versions v USING (item_id, version)
        WHERE l.story_id = $1 ORDER BY l.id
        """,
        story_id,
    )
    return [Entry(**row) for row in rows]


def item_among(own: Sequence[Entry], named: str) -> str:
    address = addresses.canonical(named) or None
    for entry in own:
        if (
            named in (entry.item_id, entry.external_id, entry.url or None)
            or address == entry.address
        ):
            return entry.item_id
    listed = "\n".join(f"  {each.item_id}  {each.title[:90]}" for each in own[-_ARTICLES_LISTED:])
    raise BadInputError(f"{named!r} is not an article of this story. Its latest are:\n{listed}")
