"""`python -m signalforge_curator`."""

from signalforge_curator.service import wire
from signalforge_shared.bus.process import serve

serve("curator", wire)
