"""`python -m signalforge_curator`."""

import os

# NumPy reads this as it loads. Its idle threads would spin on the cores that embedding needs.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from signalforge_curator.service import wire
from signalforge_shared.bus.process import serve

serve("curator", wire)
