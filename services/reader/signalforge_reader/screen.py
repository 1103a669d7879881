"""Keeps what is private off a public reader: the addresses of sources, and newsletters.

A source's address may hold a token. Newsletters are the owner's mail, and often paid for. A story
that only newsletters tell is left out. One that public sources tell too keeps their sentences and
links, and loses all that may have been written from the newsletter.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from signalforge_reader.queries import newsletters
from signalforge_shared.config.settings import Language
from signalforge_shared.database.connections import Database
from signalforge_shared.domain.briefs import Brief, BriefStory, Claim, Source
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import Degradation
from signalforge_shared.domain.trends import Trend
from signalforge_shared.rendering import phrases
from signalforge_shared.untrusted import Untrusted

T = TypeVar("T")
AnyTrend = TypeVar("AnyTrend", bound=Trend)

_STORIES_IN_A_TREND = 3
_NAMING_SOURCES = ("all_sources_failed", "source_failed", "source_disabled", "source_silent")


@dataclass(frozen=True)
class Screen:
    database: Database
    language: Language
    hides_newsletters: bool = True

    async def hides_item(self, item_id: str) -> bool:
        return bool(await self._mailed([item_id]))

    async def affects_story(self, story_id: str) -> bool:
        return bool(await self._mixed([story_id]))

    async def public_items(self, rows: Sequence[T], item_id: Callable[[T], str]) -> list[T]:
        mailed = await self._mailed(map(item_id, rows))
        return [row for row in rows if item_id(row) not in mailed]

    async def unaffected(self, rows: Sequence[T], story_id: Callable[[T], str]) -> list[T]:
        """For rows whose words could be those of any item in their story."""
        mixed = await self._mixed(map(story_id, rows))
        return [row for row in rows if story_id(row) not in mixed]

    async def briefs(self, briefs: Iterable[Brief]) -> list[Brief]:
        return [await self.brief(brief) for brief in briefs]

    async def brief(self, brief: Brief) -> Brief:
        brief = brief.model_copy(update={"degraded": _naming_no_source(brief)})
        if not self.hides_newsletters:
            return brief
        stories = [story for story in await self.stories(brief.stories) if story]
        shown = {(story.story_id, each.item_id) for story in stories for each in story.sources}
        lead = [
            claim
            for claim in brief.lead
            if all((cited.story_id, cited.item_id) in shown for cited in claim.citations)
        ]
        trends = await self.trends(brief.trends)
        reads = await self.public_items(brief.reads, lambda read: read.item_id)
        kept = {"lead": tuple(lead), "stories": tuple(stories), "trends": tuple(trends)}
        return brief.model_copy(update=kept | {"reads": tuple(reads)})

    async def stories(self, told: Sequence[BriefStory]) -> list[BriefStory | None]:
        """Each as the public may read it, or None."""
        cited = (source.item_id for story in told for source in story.sources)
        mailed = await self._mailed(cited)
        mixed = await self._mixed(each.story_id for each in told)
        return [
            await self._public_part(story, mailed)
            if story.story_id in mixed or any(each.item_id in mailed for each in story.sources)
            else story
            for story in told
        ]

    async def trends(self, trends: Sequence[AnyTrend]) -> list[AnyTrend]:
        """A trend stays only if its other stories would make it one."""
        named = (story.story_id for trend in trends for story in trend.stories)
        mixed = await self._mixed(named)
        shown = []
        for trend in trends:
            stories = tuple(story for story in trend.stories if story.story_id not in mixed)
            if len(stories) >= min(_STORIES_IN_A_TREND, len(trend.stories)):
                shown.append(trend.model_copy(update={"stories": stories}))
        return shown

    async def _mailed(self, item_ids: Iterable[str]) -> set[str]:
        if not self.hides_newsletters:
            return set()
        return await newsletters.items_among(self.database, item_ids)

    async def _mixed(self, story_ids: Iterable[str]) -> set[str]:
        if not self.hides_newsletters:
            return set()
        return await newsletters.stories_among(self.database, story_ids)

    async def _public_part(self, story: BriefStory, mailed: Collection[str]) -> BriefStory | None:
        sources = tuple(source for source in story.sources if source.item_id not in mailed)
        if not sources:
            return None
        title, headline = story.title, story.headline
        if _cites_any(headline, mailed):
            title, headline = sources[0].title, await self._headline(story, sources[0])
        claims = tuple(claim for claim in story.claims if not _cites_any(claim, mailed))
        lost = {each.publisher for each in story.sources} - {each.publisher for each in sources}
        # It is built afresh, so that a field that briefs gain later is hidden until it is listed.
        return BriefStory(
            story_id=story.story_id,
            title=title,
            change_type=story.change_type,
            must_know=story.must_know,
            headline=headline,
            claims=claims or (headline,),
            analysis=Untrusted(),
            publishers=max(story.publishers - len(lost), 1),
            sources=sources,
            section=story.section,
            told_on=story.told_on,
        )

    async def _headline(self, story: BriefStory, source: Source) -> Claim:
        reports = phrases.of(self.language)("reports", publisher=source.publisher, count=1)
        return Claim(
            kind="headline",
            text=Untrusted(reports * (story.change_type == ChangeType.RUMOR) + source.title.raw),
            facts=(),
            story_id=story.story_id,
            item_id=source.item_id,
            version=await newsletters.version_with_title(self.database, source),
            url=source.url,
            publisher=source.publisher,
            quote=source.title,
        )


def _cites_any(claim: Claim, item_ids: Collection[str]) -> bool:
    return any(cited.item_id in item_ids for cited in claim.citations)


def _naming_no_source(brief: Brief) -> tuple[Degradation, ...]:
    """Each such warning is written afresh, since a stored one may hold any address in any form."""
    say = phrases.of(brief.language)
    return tuple(
        Degradation(code=each.code, message=say(f"public_{each.code}"))
        if each.code in _NAMING_SOURCES
        else each
        for each in brief.degraded
    )
