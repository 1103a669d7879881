"""What one piece of news is worth to this user, apart from its consequence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from signalforge_curator.selecting.audience import Audience, Origin
from signalforge_curator.understanding import passages
from signalforge_shared.config.brief import BriefSection, is_within
from signalforge_shared.config.settings import Interest
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.materials import RankReason
from signalforge_shared.text import interests as interest_words
from signalforge_shared.text.interests import POINTS_A_WEIGHT

_FOR_A_SOURCE = 2.5  # points, for a weight of 1
_FOR_A_FOLLOWED_TOPIC = 5.0

# Whoever likes a subject wants its news, and far less its deals, reviews and opinions.
_SHARE_FOR_OTHER_KINDS = 0.35
_REPORTS_READ = 10
_WORTH_A_MENTION = 0.5  # points
_SURELY_OF_A_TOPIC = 0.5
_NAMED_IN_PASSING = 0.4


@dataclass(frozen=True)
class Appeal:
    interests: float
    source: float
    taste: float
    followed: float
    reasons: tuple[RankReason, ...]
    section: str | None
    always: str | None
    never: str | None
    """These two are the term that matched."""

    @property
    def total(self) -> float:
        return self.interests + self.source + self.taste + self.followed


@dataclass(frozen=True)
class _News:
    reports: Sequence[Item]
    headlines: str
    text: str
    """The headlines, and the opening of the first report."""
    audience: Audience

    def mean(self, by_item: Mapping[str, float]) -> float:
        return fmean(by_item.get(item.id, 0) for item in self.reports)

    def match(self, interest: Interest) -> float:
        """From 0 to 1. The user's own words are certain, and a likeness of meaning is less so."""
        in_headlines = interest_words.matches(interest, self.headlines)
        if in_headlines or interest_words.first_term(self.text, interest.keywords):
            return 1
        in_passing = _NAMED_IN_PASSING * interest_words.matches(interest, self.text)
        return min(in_passing + self.mean(self.audience.nearness.get(interest.topic, {})), 1)

    def origin(self, item: Item) -> Origin:
        return self.audience.origins.get(item.id, Origin())

    def belongs_in(self, section: BriefSection) -> bool:
        folders = [self.origin(item).folder for item in self.reports]
        if any(is_within(folder, outer) for folder in folders for outer in section.folders):
            return True
        topics = (as_interest(topic, self.audience.interests) for topic in section.subjects)
        return any(self.match(topic) >= _SURELY_OF_A_TOPIC for topic in topics)


def as_interest(topic: str, interests: Sequence[Interest]) -> Interest:
    """A section's topic that is also an interest has its keywords."""
    same = (each for each in interests if each.topic.casefold() == topic.casefold())
    return next(same, Interest(topic=topic))


def of(reports: Sequence[Item], audience: Audience, *, is_wanted_kind: bool = True) -> Appeal:
    """The first of the reports is the one that would be shown."""
    reports = list({item.id: item for item in reports}.values())[:_REPORTS_READ]
    headlines = "\n".join(map(passages.headline, reports))
    text = f"{headlines}\n{passages.headline_and_lead(reports[0])[1]}"
    news = _News(reports, headlines, text, audience)
    share = 1 if is_wanted_kind else _SHARE_FOR_OTHER_KINDS

    matched = {e.topic: POINTS_A_WEIGHT * e.weight * news.match(e) for e in audience.interests}
    liking, dislike = max([0, *matched.values()]), min([0, *matched.values()])
    # A disliked source cannot sink news that others have too.
    favourite = max(reports, key=lambda item: news.origin(item).weight)
    source = _FOR_A_SOURCE * news.origin(favourite).weight
    taste = news.mean(audience.taste)
    topic = next(
        (t for t in audience.followed_topics if interest_words.has_topic(news.text, t)), None
    )
    source, taste = (min(points, share * points) for points in (source, taste))
    followed = share * _FOR_A_FOLLOWED_TOPIC if topic else 0

    liked = max(matched, key=matched.__getitem__, default=None)
    reasons = (
        (share * liking + dislike, RankReason(code="interest", subject=liked)),
        (source, RankReason(code="source", subject=favourite.publisher)),
        (taste, RankReason(code="taste")),
        (followed, RankReason(code="followed_topic", subject=topic)),
    )
    return Appeal(
        share * liking + dislike,
        source,
        taste,
        followed,
        reasons=tuple(reason for points, reason in reasons if points >= _WORTH_A_MENTION),
        section=next((s.name for s in audience.brief.sections if news.belongs_in(s)), None),
        always=interest_words.first_term(news.text, audience.brief.always),
        never=interest_words.first_term(news.text, audience.brief.never),
    )
