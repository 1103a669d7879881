"""A small trained network, stored as JSON."""

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.special import expit

Matrix = NDArray[np.float64]


class Network(BaseModel):
    """One hidden layer of rectified units, and a probability."""

    inputs: list[str]
    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]
    output_bias: float

    def probability(self, features: dict[str, Matrix]) -> Matrix:
        columns = np.column_stack([features[name] for name in self.inputs])
        active = np.maximum(columns @ np.array(self.hidden) + self.hidden_bias, 0)
        return np.asarray(expit(active @ np.array(self.output) + self.output_bias))
