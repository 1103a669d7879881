"""`python -m signalforge_validator`."""

from signalforge_shared.bus.process import serve
from signalforge_validator.service import wire

serve("validator", wire)
