"""The trained weights that ship with SignalForge, and the code that opens them.

`make train` writes the files, and docs/evaluation.md says how.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
