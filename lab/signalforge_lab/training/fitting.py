"""Fitting a small network to examples."""

import warnings
from collections.abc import Sequence

import numpy as np

from signalforge_curator.learned.network import Matrix, Network
from signalforge_shared.errors import SignalForgeError

_DIGITS = 5


def fit(
    inputs: Sequence[str],
    examples: Matrix,
    truth: Matrix,
    weights: Matrix,
    *,
    units: int,
    members: int,
    penalty: float,
    epochs: int,
) -> Network:
    """The mean of several networks, written as one wide one. The seeds are fixed."""
    try:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier
    except ImportError:
        raise SignalForgeError("Training needs scikit-learn: pip install scikit-learn.") from None

    # A truth between 0 and 1 is an example of each answer, weighed accordingly.
    examples, answers = np.vstack([examples, examples]), np.repeat([True, False], len(truth))
    weights = np.concatenate([weights * truth, weights * (1 - truth)])
    examples, answers, weights = (each[weights > 0] for each in (examples, answers, weights))
    centre, spread = examples.mean(axis=0), examples.std(axis=0) + 1e-3
    fitted = []
    for seed in range(members):
        network = MLPClassifier(
            (units,), alpha=penalty, max_iter=epochs, random_state=seed, learning_rate_init=0.003
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit((examples - centre) / spread, answers, weights / weights.mean())
        fitted.append(network)
    hidden = np.hstack([each.coefs_[0] for each in fitted]) / spread[:, None]
    bias = np.hstack([each.intercepts_[0] for each in fitted]) - centre @ hidden
    output = np.hstack([each.coefs_[1][:, 0] for each in fitted]) / members
    return Network(
        inputs=list(inputs),
        hidden=hidden.round(_DIGITS).tolist(),
        hidden_bias=bias.round(_DIGITS).tolist(),
        output=output.round(_DIGITS).tolist(),
        output_bias=round(float(np.mean([each.intercepts_[1][0] for each in fitted])), _DIGITS),
    )
