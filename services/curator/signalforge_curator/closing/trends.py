"""Trends: themes that recur over days in stories too small to lead."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from signalforge_shared import ids
from signalforge_shared.database.connections import Connection
from signalforge_shared.domain.editions import Edition
from signalforge_shared.domain.trends import Trend, TrendStory
from signalforge_shared.rules.prose import LINK
from signalforge_shared.text import quantities, statements
from signalforge_shared.untrusted import Untrusted

WINDOW = datetime.timedelta(days=7)
FEWEST_STORIES = 3
MOST_TRENDS = 3

_SAME_TREND = 0.5  # of the smaller set of stories
_FADE_A_DAY = 0.6
_FAINTEST = 1.0
_LISTED_STORIES = 30


@dataclass
class Recent:
    """A story of the last week."""

    story_id: str
    title: str
    url: str
    date: datetime.date
    """Of its first item in that week."""
    publishers: set[str] = field(default_factory=set)
    led: bool = False
    filler: bool = False


@dataclass(frozen=True)
class Theme:
    label: str
    stories: list[Recent]


async def recent_stories(
    connection: Connection, edition: Edition, now: datetime.datetime
) -> dict[str, Recent]:
    rows = await connection.fetch(
        """
        SELECT p.story_id, v.title, i.url, i.publisher, i.aggregator, coalesce(e.date, $4) AS date,
               coalesce((bs.content -> 'must_know')::boolean, false) AS led,
               coalesce(es.held_back IN ('shopping', 'round_up', 'muted', 'same_event'), false) AS filler
        FROM editions e JOIN decisions d ON d.edition_id = e.id
        JOIN placements p USING (item_id) JOIN item_versions v USING (item_id, version)
        JOIN items i ON i.id = d.item_id
        LEFT JOIN brief_stories bs ON (bs.edition_id, bs.story_id) = (e.id, d.story_id)
        LEFT JOIN edition_stories es ON (es.edition_id, es.story_id) = (e.id, d.story_id)
        WHERE e.lineage = $1 AND (e.id = $2 OR e.sealed_at > $3) AND i.series IS NULL
        ORDER BY d.id
        """,
        edition.lineage,
        edition.id,
        now - WINDOW,
        now.date(),
    )
    recent: dict[str, Recent] = {}
    for row in rows:
        if not (story := recent.get(row["story_id"])):
            title = statements.headline(row["title"]).text
            story = recent[row["story_id"]] = Recent(
                row["story_id"], title, row["url"], row["date"]
            )
        story.publishers |= set() if row["aggregator"] else {row["publisher"]}
        story.led |= row["led"]
        story.filler |= row["filler"]
    return recent


def is_small(story: Recent) -> bool:
    """On a short watchlist every story is must-know, so only a widely reported one has led."""
    return not story.filler and not (story.led and len(story.publishers) > 1)


def problem_with(label: str, stories: Sequence[Recent]) -> str | None:
    """Why these do not make a trend, if they do not."""
    small = [story for story in stories if is_small(story)]
    if (
        not 0 < len(label.strip()) <= 80
        or "\n" in label
        or LINK.search(label)
        or quantities.find(label)
    ):
        return "A label is a few words, with no number and no address."
    if len(small) < FEWEST_STORIES:
        return f"A trend needs {FEWEST_STORIES} stories of the last week that did not lead a brief."
    if len({story.date for story in small}) < 2:
        return "A trend needs stories that began on two different days."
    if len({publisher for story in small for publisher in story.publishers}) < 2:
        return "A trend needs two publishers."
    return None


def advance(
    earlier: Sequence[Trend],
    themes: Sequence[Theme],
    *,
    survivors: Mapping[str, str],
    fresh: Collection[str],
    days_passed: int,
    edition_id: int,
) -> list[Trend]:
    """The trends as they stand now. `fresh` are the stories that began in this edition.

    A theme continues the trend whose stories it shares, whatever either is called.
    """
    unmatched, trends = list(themes), []
    for trend in earlier:
        known = {survivors.get(story.story_id, story.story_id) for story in trend.stories}
        matching = [theme for theme in unmatched if _overlap(known, theme) >= _SAME_TREND]
        unmatched = [theme for theme in unmatched if theme not in matching]
        new = (
            [s for s in matching[0].stories if s.story_id in fresh and s.story_id not in known]
            if matching
            else []
        )
        if new:
            trends.append(_strengthened(trend, new, matching[0]))
        elif (strength := trend.strength * _FADE_A_DAY**days_passed) >= _FAINTEST:
            state = "fading" if days_passed or trend.state == "fading" else "steady"
            trends.append(trend.model_copy(update={"state": state, "strength": round(strength, 2)}))
    for theme in unmatched:
        taken = [{story.story_id for story in trend.stories} for trend in trends]
        begun = sum(trend.state == "emerging" for trend in trends)
        has_news = any(story.story_id in fresh for story in theme.stories)
        if (
            has_news
            and begun < MOST_TRENDS
            and all(_overlap(ours, theme) < _SAME_TREND for ours in taken)
        ):
            trends.append(_emerging(theme, edition_id))
    return sorted(trends, key=lambda trend: (trend.state == "fading", -trend.strength))


def _overlap(known: set[str], theme: Theme) -> float:
    ours = {story.story_id for story in theme.stories}
    return len(known & ours) / min(len(known), len(ours))


def _listed(stories: Sequence[Recent]) -> tuple[TrendStory, ...]:
    newest_first = sorted(stories, key=lambda story: story.date, reverse=True)
    return tuple(
        TrendStory(story_id=s.story_id, title=Untrusted(s.title), url=s.url, date=s.date)
        for s in newest_first
    )


def _emerging(theme: Theme, edition_id: int) -> Trend:
    return Trend(
        trend_id=ids.derive("t", edition_id, *sorted(story.story_id for story in theme.stories)),
        label=Untrusted(theme.label),
        state="emerging",
        strength=len(theme.stories),
        days=len({story.date for story in theme.stories}),
        publishers=len({publisher for story in theme.stories for publisher in story.publishers}),
        stories=_listed(theme.stories)[:_LISTED_STORIES],
    )


def _strengthened(trend: Trend, new: Sequence[Recent], theme: Theme) -> Trend:
    publishers = len({publisher for story in theme.stories for publisher in story.publishers})
    grown = {
        "state": "strengthening",
        "strength": round(trend.strength + len(new), 2),
        "days": trend.days + (new[0].date > trend.stories[0].date),
        "publishers": max(trend.publishers, publishers),
        "stories": (*_listed(new), *trend.stories)[:_LISTED_STORIES],
    }
    return trend.model_copy(update=grown)
