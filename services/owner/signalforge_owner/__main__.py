"""`python -m signalforge_owner`."""

from signalforge_owner import app
from signalforge_shared import serving

serving.serve("owner", app.create, lambda told: (told.owner_host, told.owner_port or 0))
