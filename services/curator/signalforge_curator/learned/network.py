"""A small trained network, stored as JSON."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel
from scipy.special import expit, logit

Matrix = NDArray[np.float64]
Features = dict[str, Matrix]
"""Named columns, with a row for each thing that is weighed."""

_LEAST_CHANCE = 0.001


class Network(BaseModel):
    """One hidden layer of rectified units, and a probability."""

    inputs: list[str]
    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]
    output_bias: float

    @cached_property
    def _hidden(self) -> Matrix:
        return np.array(self.hidden)

    def probability(self, features: Features) -> Matrix:
        inputs = np.column_stack([features[name] for name in self.inputs])
        active = np.maximum(inputs @ self._hidden + self.hidden_bias, 0)
        return np.asarray(expit(active @ np.array(self.output) + self.output_bias))


def log_odds(chances: ArrayLike) -> Matrix:
    """Bounded, so that a certainty cannot swamp a network's other inputs."""
    return np.asarray(logit(np.clip(chances, _LEAST_CHANCE, 1 - _LEAST_CHANCE)), np.float64)


def columns(rows: Sequence[Mapping[str, float]]) -> Features:
    return {name: np.array([row[name] for row in rows], np.float64) for name in rows[0]}
