"""Trains the grouping of stories on a user's own labels, as `signalforge train` does."""

from collections.abc import Sequence
from functools import partial

from signalforge_curator.learned import weights
from signalforge_curator.learned.network import Network
from signalforge_curator.learned.weights import LinkWeights
from signalforge_curator.understanding.embedders import Embedder
from signalforge_lab.training import links
from signalforge_lab.training.rehearsal import Rehearsal
from signalforge_lab.training.teacher import FOLDS
from signalforge_shared.config.curator import CuratorSettings


def train(
    rehearsals: Sequence[Rehearsal], settings: CuratorSettings, embedder: Embedder | None
) -> LinkWeights:
    return LinkWeights(
        with_meaning=_learn(rehearsals, settings, True, [None])[0],
        words_only=_learn([r.without_embeddings() for r in rehearsals], settings, False, [None])[0],
        embedder=embedder.identity if embedder else None,
    )


def cross_validate(
    rehearsals: Sequence[Rehearsal], settings: CuratorSettings, *, meaning: bool
) -> dict[str, tuple[float, float, float]]:
    """Precision, recall and F1 for each lesson, on stories that were left out of training."""
    rehearsals = rehearsals if meaning else [each.without_embeddings() for each in rehearsals]
    by_fold = _learn(rehearsals, settings, meaning, range(FOLDS))
    developments = weights.shipped().same_development
    return {
        each.lesson.name: links.cross_validate(each, settings, developments, by_fold)
        for each in rehearsals
    }


def _learn(
    rehearsals: Sequence[Rehearsal],
    settings: CuratorSettings,
    meaning: bool,
    without_folds: Sequence[int | None],
) -> list[Network]:
    """A network for each fold that is to be left out. Developments keep the shipped weights."""
    gather = partial(links.gather, rehearsals, settings, weights.shipped().same_development)
    taught, networks = gather(), []
    for fold in without_folds:
        fit = partial(links.fit_stories, meaning=meaning, without_fold=fold)
        networks.append(fit(taught + gather(links.alone(fit(taught)))))
    return networks
