"""All that a judge can change. Each call is checked, and what is valid commits at once."""

import asyncio
import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from signalforge_agent.failures import RefusedError
from signalforge_curator import storage
from signalforge_curator.ledger import developments, verdicts
from signalforge_curator.ledger.decisions import Decision, Signature
from signalforge_curator.ledger.verdicts import Verdict
from signalforge_curator.look_back import LookBack
from signalforge_curator.matching.known import ranked
from signalforge_curator.matching.matches import Place
from signalforge_curator.selecting import trends
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import Candidate
from signalforge_shared.store import stories
from signalforge_shared.untrusted import Untrusted

_LONGEST_REASON = 600


@dataclass(frozen=True)
class Tools:
    connection: Connection
    """It holds the lineage's lock, so nothing can be written once the lock is lost."""
    look_back: LookBack
    signature: Signature
    offered: dict[str, list[Candidate]] = field(default_factory=dict)
    """The candidates that the judge was shown, by item."""

    async def record(self, decisions: Sequence[Decision]) -> dict[str, str]:
        """Return the problem with each decision that was refused, by item."""
        look_back = self.look_back
        references = {each.story for each in decisions if each.story and each.story != each.item_id}
        known = await self._survivors(references)
        valid, refusals = verdicts.check(decisions, look_back.waiting, known, look_back.bound)
        if valid:
            places = await self._places(valid)
            candidates = await asyncio.to_thread(self._candidates, valid)
            async with self.connection.transaction():
                await storage.ledger.append(
                    self.connection, look_back.edition, self.signature, valid, places, candidates
                )
            for verdict in valid:
                look_back.settle(verdict.item.id, places.get(verdict.item.id))
        return refusals

    async def merge(self, one: str, other: str, reason: Untrusted) -> str:
        """Return the story that survives."""
        known = await self._survivors({one, other})
        if one not in known or other not in known:
            raise RefusedError("Name two stories that exist. Record a new story before merging it.")
        pair = (known[one], known[other])
        if pair[0] == pair[1]:
            return pair[0]
        if frozenset(pair) in self.look_back.apart:
            raise RefusedError("The user has said that these are different events.")
        if not reason.raw.strip():
            raise RefusedError("Give a reason.")
        async with self.connection.transaction():
            younger, older = await stories.merge(
                self.connection,
                self.look_back.edition.id,
                pair,
                self.signature.judge,
                reason.raw[:_LONGEST_REASON],
            )
        self.look_back.merge(younger, older)
        return older

    async def propose_trend(self, label: Untrusted, story_ids: Sequence[str]) -> None:
        edition = self.look_back.edition
        known = await self._survivors(set(story_ids))
        if set(story_ids) - set(known):
            raise RefusedError("Name only stories that exist. Record new ones first.")
        named = set(known.values())
        recent = await storage.trends.recent_stories(self.connection, edition, self.look_back.now)
        if problem := trends.problem_with(label.raw, [recent[s] for s in named if s in recent]):
            raise RefusedError(problem)
        await storage.trends.propose(
            self.connection, edition, label.raw.strip(), named, self.signature.judge
        )

    async def attach_evidence(self, story_id: str, found: Sequence[Item], query: str) -> None:
        """Decide a web search's results as evidence for the story that asked."""
        self.look_back.waiting |= {item.id: item for item in found}
        self.offered.update({item.id: [] for item in found})
        reason = Untrusted(f"Evidence from a web search for “{query}”.")
        await self.record(
            [Decision(item_id=item.id, story=story_id, reason=reason) for item in found]
        )

    async def _survivors(self, references: set[str]) -> dict[str, str]:
        lineage = self.look_back.edition.lineage
        return await storage.stories.survivors(self.connection, lineage, references)

    async def _places(self, valid: Sequence[Verdict]) -> dict[str, Place]:
        valid = await asyncio.to_thread(self._with_nearest, valid)
        joining = [each for each in valid if each.story_id and not each.opens_development]
        return developments.places(
            valid,
            await storage.inbox.places(self.connection, {each.alongside or "" for each in joining}),
            await storage.developments.newest(self.connection, {e.story_id or "" for e in joining}),
        )

    def _with_nearest(self, valid: Sequence[Verdict]) -> list[Verdict]:
        """A model says only that an item repeats its story, so it joins the most alike report."""
        known, opened = self.look_back.known, defaultdict(list)
        for verdict in valid:
            if verdict.opens_development and verdict.item.id in known.row_of:
                opened[verdict.story_id].append(known.row_of[verdict.item.id])
        completed = []
        for each in valid:
            row, nearest = known.row_of.get(each.item.id), None
            if each.story_id and row is not None and not (each.alongside or each.opens_development):
                (nearest,) = known.nearest(
                    [row], known.reports_in(each.story_id) + opened[each.story_id]
                )
            completed.append(
                dataclasses.replace(each, alongside=nearest.item_id) if nearest else each
            )
        return completed

    def _candidates(self, valid: Sequence[Verdict]) -> dict[str, list[Candidate]]:
        """A judge that was shown none weighed the stories of each item's nearest neighbours."""
        known = self.look_back.known
        unshown = [known.row_of[v.item.id] for v in valid if v.item.id not in self.offered]
        if not unshown:
            return self.offered
        fresh = {verdict.item.id: verdict.story_id for verdict in valid}
        near = defaultdict(list)
        edges = self.look_back.edges
        for edge in np.flatnonzero(np.isin(edges.source, unshown)):
            source, target = (
                known.index.profiles[row[edge]].item_id for row in (edges.source, edges.target)
            )
            near[source].append(
                (fresh.get(target) or known.story_of(target), float(edges.likeness[edge]))
            )
        limit = self.look_back.settings.curator.candidates
        return {item_id: ranked(near[item_id], limit) for item_id in fresh} | self.offered
