"""The small networks of the local judge, and the embedders that they were trained with."""

from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from signalforge_curator import learned
from signalforge_curator.learned.network import Features, Matrix, Network
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError

FILE = "networks.json"

_SAME_MODEL = 0.95  # differently quantised copies of one model agree to about 0.99


class EmbedderName(BaseModel):
    name: str
    fingerprint: list[float]
    """By this a copy in a folder is known for the same model."""

    @classmethod
    def of(cls, name: str, fingerprint: NDArray[np.float32]) -> Self:
        return cls(name=name, fingerprint=[round(each, 4) for each in fingerprint.tolist()])

    def is_that_of(self, fingerprint: NDArray[np.float32]) -> bool:
        same_width = len(fingerprint) == len(self.fingerprint)
        return same_width and float(fingerprint @ np.array(self.fingerprint)) > _SAME_MODEL


class LinkWeights(BaseModel):
    """For whether two groups of items belong together. `signalforge train` writes one of these."""

    with_meaning: Network
    words_only: Network
    """For items that have no embedding."""
    embedder: EmbedderName | None = None
    """Files from before weights named their embedder have none."""

    def probability(self, features: Features) -> Matrix:
        return np.where(
            features["embedded"] > 0,
            self.with_meaning.probability(features),
            self.words_only.probability(features),
        )


class Weights(BaseModel):
    same_development: LinkWeights
    same_development_among_few: LinkWeights
    """For a short watchlist, where a lone later item is more often a next step than on a busy one."""
    same_story: LinkWeights
    types: dict[ChangeType, Network]
    """For each type but NEW and UPDATE: the chance that a development is of it."""
    clarity: Network
    """How well a report's headline tells its development."""
    notable: Network
    """The chance that a development is worth a line."""
    major: Network
    """The chance that it would lead the brief."""


@cache
def shipped() -> Weights:
    return Weights.model_validate_json((learned.FOLDER / FILE).read_bytes())


def load(own: Path | None) -> Weights:
    """With the user's own weights for grouping stories, if they have some."""
    if own is None:
        return shipped()
    try:
        same_story = LinkWeights.model_validate_json(own.expanduser().read_bytes())
    except OSError as error:
        raise BadInputError(f"Cannot read curator.weights, {own}: {error.strerror}.") from None
    except ValidationError:
        raise BadInputError(f"{own} was not written by `signalforge train`.") from None
    return shipped().model_copy(update={"same_story": same_story})
