"""Which step of an affair a headline's wording tells: a denial, say, or a reopening.

Sentence models hear what a text is about, and hardly tell "to buy" from "denies plan to buy". So
this is a model of its own, on words alone, trained on headlines that differ in little else.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from signalforge_curator import learned
from signalforge_curator.understanding.appraisers import TERM_SLOTS
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.ledger import ChangeType

FILE = "turns.npz"
TURNS = (
    ChangeType.ESCALATION,
    ChangeType.RESOLUTION,
    ChangeType.REVERSAL,
    ChangeType.CONFIRMATION,
)


@dataclass(frozen=True, eq=False)
class TurnModel:
    by_term: NDArray[np.float32]
    bias: NDArray[np.float32]

    def chances(self, profiles: Sequence[Profile]) -> NDArray[np.float32]:
        """A row for each profile, and a column for each of TURNS."""
        logits = np.array([self.by_term[slots_of(each)].sum(axis=0) for each in profiles])
        found: NDArray[np.float32] = expit(logits + self.bias)
        return found


def slots_of(profile: Profile) -> NDArray[np.int32]:
    """Its headline's stems, which span inflections, and its phrases, which catch a negation."""
    return np.union1d(profile.of_channel("title"), profile.phrases) % TERM_SLOTS


@cache
def shipped() -> TurnModel:
    return TurnModel(**learned.arrays(FILE))
