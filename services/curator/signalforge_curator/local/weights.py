"""The weights with which the local judge groups items."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError

from signalforge_curator.local import later_days
from signalforge_curator.local.network import Matrix, Network
from signalforge_shared.errors import BadInputError

# The networks have seen only English. Chinese headlines share more by chance, so the odds of a
# pair in another script are divided by this.
_DOUBT = 3.0


class Weights(BaseModel):
    with_meaning: Network
    words_only: Network
    """For items that have no embedding."""

    def same_event(self, features: dict[str, Matrix]) -> Matrix:
        return later_days.corrected(self._probability, features)

    def _probability(self, features: dict[str, Matrix]) -> Matrix:
        chance = np.where(
            features["embedded"] > 0,
            self.with_meaning.probability(features),
            self.words_only.probability(features),
        )
        return np.where(features["latin"] > 0, chance, chance / (chance + _DOUBT * (1 - chance)))


def load(path: Path | None = None) -> Weights:
    if path is None:
        return _shipped()
    try:
        return Weights.model_validate_json(path.expanduser().read_bytes())
    except OSError as error:
        raise BadInputError(f"Cannot read curator.weights, {path}: {error.strerror}.") from None
    except ValidationError:
        raise BadInputError(f"{path} was not written by `signalforge train`.") from None


@cache
def _shipped() -> Weights:
    return Weights.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())
