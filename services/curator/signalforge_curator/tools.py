"""All that a judge can change. Each call is checked, and what is valid commits at once."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from signalforge_agent.failures import RefusedError
from signalforge_curator import ledger, verdicts
from signalforge_curator.closing import trends
from signalforge_curator.judge import Decision, Signature
from signalforge_curator.memory import Memory, ranked
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate
from signalforge_shared.store import stories
from signalforge_shared.untrusted import Untrusted


@dataclass(frozen=True)
class Tools:
    connection: Connection
    """It holds the lineage's lock, so nothing can be written once the lock is lost."""
    memory: Memory
    signature: Signature
    offered: dict[str, list[Candidate]] = field(default_factory=dict)
    """The candidates that the judge was shown, by item."""

    async def record(self, decisions: Sequence[Decision]) -> dict[str, str]:
        """Return the problem with each decision that was refused, by item."""
        memory = self.memory
        references = {each.story for each in decisions if each.story and each.story != each.item_id}
        known = await ledger.survivors(self.connection, memory.edition.lineage, references)
        valid, refusals = verdicts.check(decisions, memory.waiting, known, memory.bound)
        if valid:
            candidates = await asyncio.to_thread(self._candidates, valid)
            async with self.connection.transaction():
                await ledger.append(
                    self.connection, memory.edition, self.signature, valid, candidates
                )
            for verdict in valid:
                memory.settle(verdict.item.id, verdict.story_id)
        return refusals

    async def merge(self, one: str, other: str, reason: Untrusted) -> str:
        """Return the story that survives."""
        known = await ledger.survivors(self.connection, self.memory.edition.lineage, (one, other))
        if one not in known or other not in known:
            raise RefusedError("Name two stories that exist. Record a new story before merging it.")
        pair = (known[one], known[other])
        if pair[0] == pair[1]:
            return pair[0]
        if frozenset(pair) in self.memory.apart:
            raise RefusedError("The user has said that these are different events.")
        if not reason.raw.strip():
            raise RefusedError("Give a reason.")
        async with self.connection.transaction():
            younger, older = await stories.merge(
                self.connection,
                self.memory.edition.id,
                pair,
                self.signature.judge,
                reason.raw[:600],
            )
        self.memory.merge(younger, older)
        return older

    async def propose_trend(self, label: Untrusted, story_ids: Sequence[str]) -> None:
        edition = self.memory.edition
        known = await ledger.survivors(self.connection, edition.lineage, story_ids)
        if set(story_ids) - set(known):
            raise RefusedError("Name only stories that exist. Record new ones first.")
        recent = await trends.recent_stories(self.connection, edition, self.memory.now)
        if problem := trends.problem_with(
            label.raw, [recent[s] for s in set(known.values()) if s in recent]
        ):
            raise RefusedError(problem)
        await self.connection.execute(
            """
            INSERT INTO trend_proposals (lineage, edition_id, label, story_ids, judge)
            VALUES ($1, $2, $3, $4, $5)
            """,
            *(
                edition.lineage,
                edition.id,
                label.raw.strip(),
                set(known.values()),
                self.signature.judge,
            ),
        )

    async def attach_evidence(self, story_id: str, found: Sequence[Item], query: str) -> None:
        """Decide a web search's results as evidence for the story that asked."""
        self.memory.waiting |= {item.id: item for item in found}
        self.offered.update({item.id: [] for item in found})
        reason = Untrusted(f"Evidence from a web search for “{query}”.")
        await self.record(
            [Decision(item_id=item.id, story=story_id, reason=reason) for item in found]
        )

    def _candidates(self, valid: Sequence[verdicts.Verdict]) -> dict[str, list[Candidate]]:
        """A judge that was shown none weighed the stories of each item's nearest neighbours."""
        memory = self.memory
        unshown = [memory.row_of[v.item.id] for v in valid if v.item.id not in self.offered]
        if not unshown:
            return self.offered
        fresh = {verdict.item.id: verdict.story_id for verdict in valid}
        near = defaultdict(list)
        edges = memory.edges
        for edge in np.flatnonzero(np.isin(edges.source, unshown)):
            source, target = (
                memory.index.profiles[row[edge]].item_id for row in (edges.source, edges.target)
            )
            near[source].append(
                (fresh.get(target) or memory.story_of(target), float(edges.likeness[edge]))
            )
        limit = memory.settings.curator.candidates
        return {item_id: ranked(near[item_id], limit) for item_id in fresh} | self.offered
