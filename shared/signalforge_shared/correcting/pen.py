"""Writes what the user says of their stories. No published brief changes."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from signalforge_shared.correcting import naming, regrouping
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.corrections import USER, Correction, Kind, Verdict
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.store import stories
from signalforge_shared.text import statements
from signalforge_shared.untrusted import printable

_OPENING = (ChangeType.NEW, ChangeType.RUMOR)
_LONGEST_TOPIC = 200
_TITLE_SHOWN = 80
_VERDICTS = get_args(Verdict)


@dataclass(frozen=True)
class Pen:
    """Its connection is in a transaction, as the lineage's only writer.

    Each correction returns what it did, in words.
    """

    connection: Connection
    lineage: str
    say: Phrases = field(default_factory=lambda: phrases.of("en"))

    async def story(self, named: str) -> str:
        if not (found := await naming.story(self.connection, self.lineage, named)):
            raise naming.UnknownStoryError(self.lineage, named)
        return found

    async def note(self, kind: Literal["mute", "follow"], story_id: str) -> str:
        return await self._append(story_id, kind, self.say(f"did_{kind}"))

    async def feedback(self, verdict: Verdict, named: str) -> str:
        article = await naming.article(self.connection, self.lineage, named)
        # What was missed is news, so any of its articles brings the story in.
        of_story = article.stands_for_story or verdict == "missed"
        phrase = "not_useful_item" if verdict == "not_useful" and not of_story else verdict
        title = statements.headline(article.title).text[:_TITLE_SHOWN]
        what = self.say(f"did_{phrase}", title=title)
        # A second tap on a button or a link must not count twice, nor need two undos.
        number = await self.connection.fetchval(
            """
            WITH repeated AS (DELETE FROM feedback WHERE (verdict, item_id, of_story) = ($2, $3, $5))
            INSERT INTO feedback (lineage, verdict, item_id, version, of_story, edition_id, what)
            VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id
            """,
            *(self.lineage, verdict, article.item_id, article.version, of_story),
            *(await self._latest_edition(), what),
        )
        return self.say("did_correction", what=what, number=number)

    async def follow(self, named: str, *, alert: bool = False) -> str:
        """Whatever names no story is a topic."""
        story_id = await naming.story(self.connection, self.lineage, named)
        if not story_id and not naming.is_plainly_id_or_address(named):
            return await self.follow_topic(named, alert=alert)
        if story_id and alert:
            raise BadInputError("An alert needs a topic, such as a name from the story's headline.")
        return await self.note("follow", await self.story(named))

    async def follow_topic(self, topic: str, *, alert: bool) -> str:
        topic = " ".join(printable(topic).split())
        if not 0 < len(topic) <= _LONGEST_TOPIC:
            raise BadInputError(self.say("refused_topic", most=_LONGEST_TOPIC))
        what = self.say("did_follow_with_alerts" if alert else "did_follow_topic", topic=topic)
        await self.connection.execute(
            "DELETE FROM followed_topics WHERE lineage = $1 AND lower(topic) = lower($2)",
            self.lineage,
            topic,
        )
        number = await self.connection.fetchval(
            """
            INSERT INTO followed_topics (lineage, topic, alert, what) VALUES ($1, $2, $3, $4)
            RETURNING id
            """,
            *(self.lineage, topic, alert, what),
        )
        return self.say("did_correction", what=what, number=number)

    async def merge(self, one: str, other: str) -> str:
        if one == other:
            raise BadInputError(self.say("refused_same_story"))
        before = {each: await regrouping.holdings(self.connection, each) for each in (one, other)}
        edition_id = await self._latest_edition()
        younger, older = await stories.merge(
            self.connection, edition_id, (one, other), USER, "Merged by the user."
        )
        what = self.say("did_merge", younger=younger, older=older)
        return await self._append(older, "merge", what, other_story=younger, **before[younger])

    async def split(self, story_id: str, named: Sequence[str]) -> str:
        entries = await naming.entries(self.connection, story_id)
        leaving = {naming.item_among(entries, name) for name in named}
        moved = [entry for entry in entries if entry.item_id in leaving]
        staying = [entry for entry in entries if entry.item_id not in leaving]
        if not staying:
            raise BadInputError(self.say("refused_whole_story"))
        new_id = await regrouping.split(self.connection, self.lineage, moved[0], leaving)
        # Each part needs an entry that opens it.
        firsts = (moved[0], staying[0])
        retypes = {each.id: ChangeType.NEW for each in firsts if each.change_type not in _OPENING}
        what = self.say("did_split", count=len(leaving), old=story_id, new=new_id)
        return await self._append(
            story_id, "split", what, other_story=new_id, item_ids=leaving, retypes=retypes
        )

    async def retype(self, story_id: str, change: ChangeType, named: str | None) -> str:
        entries = await naming.entries(self.connection, story_id)
        if named:
            item_id = naming.item_among(entries, named)
            entry = [each for each in entries if each.item_id == item_id][-1]
        else:
            # The change that the story's latest edition showed or, if it showed none, its last entry.
            latest = [each for each in entries if each.edition_id == entries[-1].edition_id]
            changes = [each for each in latest if each.change_type != ChangeType.NO_MATERIAL_CHANGE]
            entry = (changes or latest)[-1]
        if change == ChangeType.NEW and entry is not entries[0]:
            raise BadInputError(
                "Only a story's first article is NEW. To make a story of another, split it off."
            )
        what = self.say(
            "did_retype", title=entry.title[:_TITLE_SHOWN], old=entry.change_type, new=change
        )
        return await self._append(
            story_id, "retype", what, item_ids=[entry.item_id], retypes={entry.id: change}
        )

    async def undo(self, number: int | None) -> str:
        """The correction with this number, or else the latest."""
        row = await self.connection.fetchrow(
            "SELECT * FROM corrections WHERE lineage = $1 AND id = coalesce($2, id) ORDER BY id DESC LIMIT 1",
            self.lineage,
            number,
        )
        if not row:
            raise BadInputError(self.say("refused_no_correction"))
        undone = Correction.model_validate(row["correction"])
        what = self.say("did_undo", what=row["what_is_new"])
        if undone.kind in (*_VERDICTS, "follow_topic"):  # these are no part of the ledger
            table = "feedback" if undone.kind in _VERDICTS else "followed_topics"
            await self.connection.execute(f"DELETE FROM {table} WHERE id = $1", row["id"])
            return what
        if undone.kind in ("merge", "split"):
            await regrouping.undo(self.connection, row["id"], row["story_id"], undone, self.say)
        return await self._append(row["story_id"], "undo", what, undoes=row["id"])

    async def _append(self, story_id: str, kind: Kind, what: str, **details: Any) -> str:
        correction = Correction(kind=kind, at=datetime.datetime.now(datetime.UTC), **details)
        if not (entries := await naming.entries(self.connection, story_id)):
            raise BadInputError(self.say("refused_emptied"))
        retyped = correction.retypes if kind == "retype" else {}
        about = next((entry for entry in entries if entry.id in retyped), entries[-1])
        number = await self.connection.fetchval(
            """
            INSERT INTO ledger_entries (
                lineage, edition_id, story_id, change_type, what_is_new, item_id, version, quote,
                compared_with, importance, confidence, judge, correction
            )
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0, 1, $10, $11) RETURNING id
            """,
            *(self.lineage, await self._latest_edition(), story_id),
            retyped.get(about.id, ChangeType.NO_MATERIAL_CHANGE),
            *(what, about.item_id, about.version, about.quote, about.id, USER, correction),
        )
        await self._derive_retypes()
        return what if kind == "undo" else self.say("did_correction", what=what, number=number)

    async def _derive_retypes(self) -> None:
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

    async def _latest_edition(self) -> int:
        query = "SELECT max(id) FROM editions WHERE lineage = $1"
        return int(await self.connection.fetchval(query, self.lineage))
