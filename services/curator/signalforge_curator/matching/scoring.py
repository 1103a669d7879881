"""The chance that two groups belong together: a network's, unless a plain fact overrules it."""

import numpy as np
from numpy.typing import NDArray

from signalforge_curator.learned.network import Features, Matrix
from signalforge_curator.learned.weights import LinkWeights, Weights
from signalforge_curator.matching.comparison import Pairs
from signalforge_curator.matching.index import Index
from signalforge_curator.matching.linking import Scorer
from signalforge_curator.matching.matches import Scorers

_FEW_A_DAY = 30  # items
_TIED = 0.99
_COPY = 0.99
_TURN_IN_THE_SAME_WORDS = 0.2  # the chance of a turn, times the likeness of the headlines
_ABOUT_ONE_WORD = 1.2
_SILENT_DAYS = 3
_SAME_HEADLINE = 0.7  # a rising toll is usually reworded more than this
_OTHER_NUMBERS = 0.5


def scorers_for(index: Index, weights: Weights) -> Scorers:
    days = len(np.unique(index.days.round()))
    are_few = len(index.profiles) <= _FEW_A_DAY * days
    developments = weights.same_development_among_few if are_few else weights.same_development
    return scorers(developments, weights.same_story)


def scorers(developments: LinkWeights, stories: LinkWeights) -> Scorers:
    return Scorers(development_scorer(developments), story_scorer(stories))


def development_scorer(weights: LinkWeights) -> Scorer:
    def score(pairs: Pairs, _: object) -> Matrix:
        features = pairs.features
        other_flaws = (features["both_identified"] > 0) & (features["shared_identifier"] == 0)
        # Two releases of one project differ in little but a number, and neither retells the other.
        other_releases = (features["both_firsthand"] > 0) & (features["highest_publisher"] > 0)
        # A denial or a higher toll can repeat nearly every word of the news that it overtakes.
        has_turned = features["turn"] * features["highest_title"] > _TURN_IN_THE_SAME_WORDS
        apart = (
            _recurs(features)
            | _share_one_word(features)
            | other_flaws
            | other_releases
            | (features["other_projects"] > 0)
            | has_turned
        )
        is_copy = features["mean_words"] > _COPY
        return np.where(apart, 0, np.where(is_copy, 1, weights.probability(features)))

    return score


def story_scorer(weights: LinkWeights) -> Scorer:
    def score(pairs: Pairs, _: object) -> Matrix:
        apart = _recurs(pairs.features) | _share_one_word(pairs.features)
        # Two projects' releases can share their version, their form and most of their words.
        apart |= pairs.features["other_projects"] > 0
        learned = np.where(apart, 0, weights.probability(pairs.features))
        return np.where(pairs.features["shared_identifier"] > 0, _TIED, learned)

    return score


def _share_one_word(features: Features) -> NDArray[np.bool_]:
    """Without embeddings, one word that two bare headlines happen to share looks like much."""
    usual_length = np.sqrt(
        np.expm1(features["lower_count_words"]) * np.expm1(features["higher_count_words"])
    )
    is_one = features["highest_words"] * usual_length < _ABOUT_ONE_WORD
    return np.asarray(is_one & (features["embedded"] == 0), np.bool_)


def _recurs(features: Features) -> NDArray[np.bool_]:
    """A headline that comes back after days of silence, with other numbers, is the next of its kind.

    A labelled week is too short to teach this.
    """
    recurs: NDArray[np.bool_] = (
        (features["gap"] >= np.log1p(_SILENT_DAYS))
        & (features["highest_title"] >= _SAME_HEADLINE)
        & (features["lower_count_numbers"] > 0)
        & (features["highest_numbers"] < _OTHER_NUMBERS)
    )
    return recurs
