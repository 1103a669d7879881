"""How well interest weights explain the user's feedback."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel

from signalforge_shared.config.settings import Interest
from signalforge_shared.errors import BadInputError
from signalforge_shared.text import interests as interest_words

FEWEST = 20
FEWEST_OF_EACH = 5

_NEW_TOPICS = 6
_STORIES_IN_A_TOPIC = 3


class Verdict(BaseModel):
    story_id: str
    verdict: str
    title: str
    text: str
    publishers: int
    consequence: float | None = None
    """That part of its score. A brief's floor lies near 0."""

    @property
    def wanted(self) -> bool:
        return self.verdict != "not_useful"


def read(lines: Iterable[str]) -> list[Verdict]:
    return [Verdict.model_validate_json(line) for line in lines if line.strip()]


def require_enough(lines: Sequence[str]) -> None:
    wanted = sum(verdict.wanted for verdict in read(lines))
    unwanted = len(lines) - wanted
    if len(lines) < FEWEST or min(wanted, unwanted) < FEWEST_OF_EACH:
        raise BadInputError(
            f"There is too little feedback to learn from: {wanted} useful or missed, and {unwanted} not "
            f"useful. It takes {FEWEST} stories, with {FEWEST_OF_EACH} of each kind."
        )


def weights(interests: Sequence[Interest], verdicts: Sequence[Verdict]) -> dict[str, float]:
    """The user's own interests, and at zero the names that recur in their feedback."""
    from signalforge_curator.understanding import profiles  # slow to load, and no trial needs it

    own = {interest.topic: interest.weight for interest in interests}
    names = Counter(name for each in verdicts for name in profiles.names_in(each.title).values())
    recurring = [
        name
        for name, count in names.most_common()
        if count >= _STORIES_IN_A_TOPIC and name not in own
    ]
    if not own and not recurring:
        raise BadInputError(
            "No name recurs in your feedback, and you have no [[interests]] to weigh."
        )
    return own | dict.fromkeys(recurring[:_NEW_TOPICS], 0.0)


def agreement(
    verdict: Verdict, interests: Sequence[Interest], proposed: Mapping[str, float]
) -> float:
    """From 0 to 1: how clearly the ranking would put this story on the side that the user chose."""
    keywords = {interest.topic: interest.keywords for interest in interests}
    weighed = [
        Interest(topic=t, weight=weight, keywords=keywords.get(t, ()))
        for t, weight in proposed.items()
    ]
    text = f"{verdict.title}\n{verdict.text}"
    matched = [0, *(each.weight for each in weighed if interest_words.matches(each, text))]
    points = interest_words.POINTS_A_WEIGHT * (max(matched) + min(matched))
    margin = (verdict.consequence or 0) + points
    return 1 / (1 + math.exp(-margin if verdict.wanted else margin))
