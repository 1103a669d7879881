"""The weights with which the local judge groups items."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError

from signalforge_curator.local.network import Matrix, Network
from signalforge_shared.errors import BadInputError


class Weights(BaseModel):
    with_meaning: Network
    words_only: Network
    """For items that have no embedding."""

    def same_event(self, features: dict[str, Matrix]) -> Matrix:
        return np.where(
            features["embedded"] > 0,
            self.with_meaning.probability(features),
            self.words_only.probability(features),
        )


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
