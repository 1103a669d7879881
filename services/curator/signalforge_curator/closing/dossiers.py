"""Each story as it stands at the close: its items, and the changes that no brief has carried."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from signalforge_curator import ledger, standing
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.briefs import BriefStory
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import SLIGHT, ChangeType, LedgerEntry, story_type
from signalforge_shared.domain.materials import Reported
from signalforge_shared.text import statements

_CARRY_EDITIONS = 3
_WEIGHTY = 0.3  # a change is weighty if it is at most this share of the way down to slight


@dataclass(frozen=True)
class Dossier:
    story_id: str
    edition_type: ChangeType
    """From this edition's entries alone."""
    change_type: ChangeType
    """Of what there is to tell, which may have been carried over."""
    items: list[Item]
    """This edition's, and those of the changes that are carried over."""
    fresh: int
    """How many of them are this edition's."""
    changes: list[LedgerEntry]
    last_reported: Reported | None
    carried: bool = False

    @cached_property
    def independent(self) -> list[str]:
        return standing.independent(self.items)

    @cached_property
    def latest(self) -> LedgerEntry | None:
        """The change that gives its latest state: the last of the weighty ones."""
        most = max((each.importance for each in self.changes), default=0)
        floor = most - _WEIGHTY * max(most - SLIGHT, 0)
        weighty = [each for each in self.changes if each.importance >= floor]
        settled = [each for each in weighty if each.change_type != ChangeType.RUMOR]
        # A detail that follows an outcome does not take its place.
        turns = [each for each in settled if each.change_type == self.change_type != ChangeType.NEW]
        return next(reversed(turns or settled or weighty), None)

    @cached_property
    def face(self) -> Item:
        """The item whose headline it goes by."""
        return next(
            (i for i in self.items if self.latest and i.id == self.latest.item_id), self.items[0]
        )

    @property
    def title(self) -> str:
        return statements.headline(self.face.title.raw).text


@dataclass(frozen=True)
class History:
    """What the editions before this one mean for it."""

    carrying: list[int]
    """The latest published ones, whose untold changes may still appear."""
    failed: list[int]
    """Those since the last brief, whose changes carry forward whatever their coverage."""

    @classmethod
    async def before(cls, connection: Connection, edition: Edition) -> "History":
        rows = await connection.fetch(
            "SELECT id, state FROM editions WHERE lineage = $1 AND id < $2 ORDER BY id DESC LIMIT 100",
            edition.lineage,
            edition.id,
        )
        published = [row["id"] for row in rows if row["state"] == "published"]
        failed = [row["id"] for row in rows if row["id"] > max(published, default=0)]
        oldest = min(published[:_CARRY_EDITIONS], default=0)
        return cls(
            [row["id"] for row in rows if row["id"] >= oldest and row["id"] not in failed], failed
        )


async def gather(connection: Connection, edition: Edition, history: History) -> list[Dossier]:
    current = [edition.id, *history.failed]
    stories = await connection.fetch(
        """
        SELECT s.id, s.edition_id, told.edition_id AS told_in, told.date, told.content
        FROM stories s LEFT JOIN LATERAL (
            SELECT bs.edition_id, b.date, bs.content
            FROM stories alias JOIN brief_stories bs ON bs.story_id = alias.id
            JOIN briefs b ON b.edition_id = bs.edition_id
            WHERE alias.survivor_id = s.id ORDER BY bs.edition_id DESC, bs.rank LIMIT 1
        ) told ON true
        WHERE s.id IN (SELECT story_id FROM story_entries WHERE edition_id = ANY($1))
        """,
        current,
    )
    story_ids = [row["id"] for row in stories]
    changes = await ledger.changes_of(connection, story_ids)
    items = await _items(connection, story_ids, edition.id, [*current, *history.carrying])
    dossiers = []
    for row in stories:
        untold = [each for each in changes[row["id"]] if each.edition_id > (row["told_in"] or 0)]
        dossiers.append(
            compile_dossier(
                row["id"],
                first_edition=row["edition_id"],
                edition_id=edition.id,
                history=history,
                untold=untold,
                items=items[row["id"]],
                last_reported=_reported(row["date"], row["content"]) if row["told_in"] else None,
            )
        )
    return dossiers


def compile_dossier(
    story_id: str,
    *,
    first_edition: int,
    edition_id: int,
    history: History,
    untold: Sequence[LedgerEntry],
    items: Sequence[tuple[int, Item]],
    last_reported: Reported | None,
) -> Dossier:
    """`items` are those of the recent editions, each with its edition."""

    def type_of(changes: Sequence[LedgerEntry], editions: Sequence[int]) -> ChangeType:
        first = first_edition in editions and not last_reported
        return story_type((each.change_type for each in changes), first_edition=first)

    current = [edition_id, *history.failed]
    own = [each for each in untold if each.edition_id in current]
    older = [each for each in untold if each.edition_id in history.carrying]
    since = min((each.edition_id for each in older), default=edition_id)
    before = [item for edition, item in items if edition >= since and edition not in current]
    now = [item for edition, item in items if edition in current]
    # Growth is a publisher who had not reported it, in words of its own.
    grown = bool(older) and len(standing.independent(before + now)) > len(
        standing.independent(before)
    )
    carried = grown and not own
    changes = older + own if grown else own
    cited = {each.item_id for each in changes}
    return Dossier(
        story_id,
        edition_type=type_of([each for each in own if each.edition_id == edition_id], [edition_id]),
        change_type=type_of(older, history.carrying) if carried else type_of(own, current),
        items=list(
            {
                item.id: item for item in (*(i for i in before if carried or i.id in cited), *now)
            }.values()
        ),
        fresh=sum(edition == edition_id for edition, _ in items),
        changes=changes,
        last_reported=last_reported,
        carried=carried,
    )


async def _items(
    connection: Connection, story_ids: Sequence[str], edition_id: int, editions: Sequence[int]
) -> defaultdict[str, list[tuple[int, Item]]]:
    rows = await connection.fetch(
        """
        SELECT p.story_id, d.edition_id AS decided_in, i.*
        FROM placements p JOIN decisions d ON d.item_id = p.item_id AND d.outcome = 'story'
        JOIN versioned_items i ON i.id = d.item_id AND i.version = (
            SELECT max(version) FROM item_versions
            WHERE item_id = d.item_id AND (edition_id <= $2 OR version = d.version)
        )
        WHERE p.story_id = ANY($1) AND d.edition_id = ANY($3)
        ORDER BY d.id
        """,
        story_ids,
        edition_id,
        editions,
    )
    items = defaultdict(list)
    for row in rows:
        items[row["story_id"]].append((row["decided_in"], Item.model_validate(dict(row))))
    return items


def _reported(date: datetime.date, content: object) -> Reported:
    told = BriefStory.model_validate(content)
    return Reported(date=date, title=told.title, claims=tuple(claim.text for claim in told.claims))
