"""`python -m signalforge_reader`."""

from starlette.types import ASGIApp

from signalforge_reader import app
from signalforge_reader.site import Site
from signalforge_shared import serving
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.database.connections import Pool
from signalforge_shared.environment import Environment


def create(pool: Pool, told: Environment) -> ASGIApp:
    exposed = not (serving.is_loopback(told.reader_host) or told.reader_behind_loopback)
    return app.create(Site(pool, LiveSettings(told.config), exposed, owner_port=told.owner_port))


serving.serve("reader", create, lambda told: (told.reader_host, told.reader_port))
