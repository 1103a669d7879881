"""The user's corrections. Each is appended to the ledger, and no published brief changes."""

import asyncio
import contextlib
import datetime
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from signalforge import terminal
from signalforge_shared import addresses, ids
from signalforge_shared.database.connections import Connection, Pool
from signalforge_shared.domain.corrections import USER, Correction, Kind
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError
from signalforge_shared.store import lineages, stories
from signalforge_shared.text import statements

_OPENING = (ChangeType.NEW, ChangeType.RUMOR)
_NOTES: dict[Kind, str] = {
    "mute": "Muted: it stays out of later briefs.",
    "follow": "Followed: its changes rank higher in later briefs.",
    "useful": "Marked as useful.",
    "not_useful": "Marked as not useful.",
    "missed": "Marked as missed: it should have been in the brief.",
}


@contextlib.asynccontextmanager
async def pen(pool: Pool, lineage: str) -> AsyncIterator["Pen"]:
    """One transaction as the lineage's only writer."""
    async with pool.acquire() as connection:
        with terminal.Progress() as progress:
            while not await lineages.try_writing(connection, lineage):
                progress.update("Waiting for the curator to finish its page")
                await asyncio.sleep(0.5)
        async with connection.transaction():
            yield Pen(connection, lineage)


@dataclass(frozen=True)
class Pen:
    """Each correction returns what it did, in words."""

    connection: Connection
    lineage: str

    async def story(self, named: str) -> str:
        """The story that an id means, or that the article at an address is in."""
        found: str | None = await self.connection.fetchval(
            """
            SELECT survivor_id FROM stories WHERE lineage = $1 AND id = $2
            UNION ALL
            SELECT story_id FROM items i JOIN placements p ON p.item_id = i.id
            WHERE i.lineage = $1
              AND ($2 IN (i.id, i.external_id, nullif(i.url, '')) OR i.address = nullif($3, ''))
            """,
            *(self.lineage, named, addresses.canonical(named)),
        )
        if not found:
            raise BadInputError(
                f"The lineage {self.lineage} has no story {named!r}. Give a story's id, as its page "
                "shows it, or the address of one of its articles; `signalforge why URL` traces one."
            )
        return found

    async def note(self, kind: Kind, story_id: str) -> str:
        return await self._append(story_id, kind, _NOTES[kind])

    async def merge(self, one: str, other: str) -> str:
        if one == other:
            raise BadInputError("These are one story already.")
        before = {story_id: await self._holdings(story_id) for story_id in (one, other)}
        edition_id = await self._latest_edition()
        younger, older = await stories.merge(
            self.connection, edition_id, (one, other), USER, "Merged by the user."
        )
        return await self._append(
            older,
            "merge",
            f"Merged {younger} into {older}.",
            other_story=younger,
            **before[younger],
        )

    async def split(self, story_id: str, named: Sequence[str]) -> str:
        entries = await self._entries(story_id)
        leaving = {self._item(entries, name) for name in named}
        moved = [entry for entry in entries if entry["item_id"] in leaving]
        staying = [entry for entry in entries if entry["item_id"] not in leaving]
        if not staying:
            raise BadInputError("That is every article of the story. At least one must stay.")
        new_id = ids.derive("s", story_id, *sorted(leaving), datetime.datetime.now(datetime.UTC))
        await self.connection.execute(
            """
            WITH opened AS (INSERT INTO stories VALUES ($1, $2, $3, $4, '{}', $1))
            UPDATE placements SET story_id = $1 WHERE item_id = ANY($5)
            """,
            *(
                new_id,
                self.lineage,
                moved[0]["edition_id"],
                statements.headline(moved[0]["title"]).text,
                leaving,
            ),
        )
        # Each part needs an entry that opens it.
        retypes = {
            p[0]["id"]: ChangeType.NEW
            for p in (moved, staying)
            if p[0]["change_type"] not in _OPENING
        }
        what = f"Split {terminal.count(len(leaving), 'article')} from {story_id} into the new story {new_id}."
        return await self._append(
            story_id, "split", what, other_story=new_id, item_ids=leaving, retypes=retypes
        )

    async def retype(self, story_id: str, change: ChangeType, named: str | None) -> str:
        entries = await self._entries(story_id)
        if named:
            item_id = self._item(entries, named)
            entry = [each for each in entries if each["item_id"] == item_id][-1]
        else:
            # The change that the story's latest edition showed or, if it showed none, its last entry.
            latest = [each for each in entries if each["edition_id"] == entries[-1]["edition_id"]]
            entry = (
                [e for e in latest if e["change_type"] != ChangeType.NO_MATERIAL_CHANGE] or latest
            )[-1]
        if change == ChangeType.NEW and entry is not entries[0]:
            raise BadInputError(
                "Only a story's first article is NEW. To make a story of another, split it off."
            )
        what = f"Retyped “{entry['title'][:80]}” from {entry['change_type']} to {change}."
        return await self._append(
            story_id, "retype", what, item_ids=[entry["item_id"]], retypes={entry["id"]: change}
        )

    async def undo(self, number: int | None) -> str:
        """The correction with this number, or else the latest."""
        row = await self.connection.fetchrow(
            "SELECT * FROM corrections WHERE lineage = $1 AND id = coalesce($2, id) ORDER BY id DESC LIMIT 1",
            self.lineage,
            number,
        )
        if not row:
            raise BadInputError(
                "There is no such correction to undo. `signalforge story corrections` lists them."
            )
        undone, story_id = Correction.model_validate(row["correction"]), row["story_id"]
        if undone.kind == "merge":
            await self.connection.execute(
                """
                WITH restored AS (UPDATE stories SET survivor_id = $1 WHERE id = ANY($2))
                UPDATE placements SET story_id = $1 WHERE item_id = ANY($3) AND story_id = $4
                """,
                *(undone.other_story, undone.aliases, undone.item_ids, story_id),
            )
        elif (
            undone.kind == "split"
            and (other := await self.story(undone.other_story or "")) != story_id
        ):
            await self.connection.execute(
                """
                WITH aliased AS (UPDATE stories SET survivor_id = $1 WHERE survivor_id = $2)
                UPDATE placements SET story_id = $1 WHERE story_id = $2
                """,
                story_id,
                other,
            )
        return await self._append(
            story_id, "undo", f"Undid: {row['what_is_new']}", undoes=row["id"]
        )

    async def _append(self, story_id: str, kind: Kind, what: str, **details: Any) -> str:
        correction = Correction(kind=kind, at=datetime.datetime.now(datetime.UTC), **details)
        if not (entries := await self._entries(story_id)):
            raise BadInputError("A later correction has emptied this story. Undo that one first.")
        about = next(
            (e for e in entries if kind == "retype" and e["id"] in correction.retypes), entries[-1]
        )
        number = await self.connection.fetchval(
            """
            INSERT INTO ledger_entries (
                lineage, edition_id, story_id, change_type, what_is_new, item_id, version, quote,
                compared_with, importance, confidence, judge, correction
            )
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0, 1, $10, $11) RETURNING id
            """,
            *(self.lineage, await self._latest_edition(), story_id),
            correction.retypes[about["id"]] if kind == "retype" else ChangeType.NO_MATERIAL_CHANGE,
            *(
                what,
                about["item_id"],
                about["version"],
                about["quote"],
                about["id"],
                USER,
                correction,
            ),
        )
        await self.connection.execute("DELETE FROM retypes WHERE lineage = $1", self.lineage)
        await self.connection.execute(
            """
            INSERT INTO retypes
            SELECT DISTINCT ON (key) key::bigint, lineage, value
            FROM corrections, jsonb_each_text(correction -> 'retypes')
            WHERE lineage = $1 ORDER BY key, id DESC
            """,
            self.lineage,
        )
        return what if kind == "undo" else f"{what} This is correction {number}."

    async def _entries(self, story_id: str) -> list[dict[str, Any]]:
        rows = await self.connection.fetch(
            """
            SELECT l.*, i.external_id, i.address, i.url, v.title FROM story_entries l
            JOIN items i ON i.id = l.item_id JOIN item_versions v USING (item_id, version)
            WHERE l.story_id = $1 ORDER BY l.id
            """,
            story_id,
        )
        return [dict(row) for row in rows]

    def _item(self, entries: Sequence[dict[str, Any]], named: str) -> str:
        address = addresses.canonical(named) or None
        for entry in entries:
            names = (entry["item_id"], entry["external_id"], entry["url"] or None)
            if named in names or address == entry["address"]:
                return str(entry["item_id"])
        listed = "\n".join(f"  {each['item_id']}  {each['title'][:90]}" for each in entries[-20:])
        raise BadInputError(f"{named!r} is not an article of this story. Its latest are:\n{listed}")

    async def _holdings(self, story_id: str) -> dict[str, Any]:
        row = await self.connection.fetchrow(
            """
            SELECT ARRAY(SELECT item_id FROM placements WHERE story_id = $1) AS item_ids,
                   ARRAY(SELECT id FROM stories WHERE survivor_id = $1) AS aliases
            """,
            story_id,
        )
        return dict(row or {})

    async def _latest_edition(self) -> int:
        query = "SELECT max(id) FROM editions WHERE lineage = $1"
        return int(await self.connection.fetchval(query, self.lineage))
