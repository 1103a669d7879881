"""`python -m signalforge_editor`."""

from signalforge_editor.service import wire
from signalforge_shared.bus.process import serve

serve("editor", wire)
