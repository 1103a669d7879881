"""The trained weights that ship with SignalForge, and the code that opens them.

`make train` writes the files, and docs/evaluation.md says how.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent


def arrays(file: str, *, left_small: str = "") -> dict[str, NDArray[np.float32]]:
    """They are stored at half precision, which is too slow to compute with.

    A table of which only a few rows are read at a time may be left so.
    """
    with np.load(FOLDER / file) as stored:
        return {
            name: stored[name] if name == left_small else stored[name].astype(np.float32)
            for name in stored
        }
