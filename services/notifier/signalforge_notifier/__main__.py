"""`python -m signalforge_notifier`."""

from signalforge_notifier.service import wire
from signalforge_shared.bus.process import serve

serve("notifier", wire)
