"""Trends: themes that recur over days in separate stories, from when they emerge until they fade."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from signalforge_shared import ids
from signalforge_shared.domain.trends import Trend, TrendStory
from signalforge_shared.rules.prose import LINK
from signalforge_shared.text import quantities, words
from signalforge_shared.untrusted import Untrusted

WINDOW = datetime.timedelta(days=14)
FEWEST_STORIES = 3
MOST_TRENDS = 3

_SAME_TREND = 0.5  # of the smaller set of stories
_FADE_A_DAY = 0.6
_FAINTEST = 1.0
_LISTED_STORIES = 30


@dataclass(frozen=True)
class Recent:
    """A story that had a development in the window."""

    story_id: str
    item_id: str
    title: str
    url: str
    date: datetime.date
    """Of its first development in the window."""
    publishers: frozenset[str]
    consequence: float
    fresh: bool
    """That first development is this edition's."""


@dataclass(frozen=True)
class Theme:
    label: str
    stories: list[Recent]


def problem_with(label: str, stories: Sequence[Recent]) -> str | None:
    """Why these do not make a trend, if they do not."""
    if (
        not 0 < len(label.strip()) <= 80
        or "\n" in label
        or LINK.search(label)
        or quantities.find(label)
    ):
        return "A label is a few words, with no number and no address."
    if len(stories) < FEWEST_STORIES:
        return f"A trend needs {FEWEST_STORIES} stories of the last two weeks."
    if len({story.date for story in stories}) < 2:
        return "A trend needs stories that began on two different days."
    if len({publisher for story in stories for publisher in story.publishers}) < 2:
        return "A trend needs two publishers."
    return None


def advance(
    earlier: Sequence[Trend],
    themes: Sequence[Theme],
    *,
    survivors: Mapping[str, str],
    days_passed: int,
    edition_id: int,
) -> list[Trend]:
    """The trends as they stand now.

    A theme continues the trend whose stories it shares, whatever either is called, or whose label.
    """
    unmatched, trends = list(themes), []
    for trend in earlier:
        known = {survivors.get(story.story_id, story.story_id) for story in trend.stories}
        matching = [
            theme
            for theme in unmatched
            if _overlap(known, theme) >= _SAME_TREND or _same_label(trend.label.raw, theme.label)
        ]
        unmatched = [theme for theme in unmatched if theme not in matching]
        new = (
            [s for s in matching[0].stories if s.fresh and s.story_id not in known]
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
        has_news = any(story.fresh for story in theme.stories)
        if (
            has_news
            and begun < MOST_TRENDS
            and not any(_overlap(ours, theme) for ours in taken)
            and not any(_same_label(each.label.raw, theme.label) for each in trends)
        ):
            trends.append(_emerging(theme, edition_id))
    return sorted(trends, key=lambda trend: (trend.state == "fading", -trend.strength))


def worth_showing(trends: Sequence[Trend]) -> list[Trend]:
    """A brief shows those that have news. The others are kept, so that they can be continued."""
    return [each for each in trends if each.state in ("emerging", "strengthening")][:MOST_TRENDS]


def _same_label(one: str, other: str) -> bool:
    """Whether one says all that the other does, as "AI chip exports" and "AI chips" do."""
    shorter, longer = sorted(map(words.terms, (one, other)), key=len)
    return shorter <= longer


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
