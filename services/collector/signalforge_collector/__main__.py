"""`python -m signalforge_collector`."""

from signalforge_collector.service import wire
from signalforge_shared.bus.process import serve

serve("collector", wire)
