"""The two one-shot steps of a compose stack.

python -m signalforge.compose prepare PROJECT SECRETS   before the servers start
python -m signalforge.compose provision                 once they have
"""

import os
import shutil
import sys
from pathlib import Path

from signalforge import provision, retention, stack, terminal
from signalforge.home import Home, starter_text
from signalforge_shared.config import loading
from signalforge_shared.database.connections import connect
from signalforge_shared.errors import SignalForgeError


def prepare(home: Home, project: Path, secrets: Path) -> None:
    """Give each container its own credentials, in a folder that only it mounts, and the settings."""
    credentials, nats = home.credentials, os.environ["SIGNALFORGE_COMPOSE_NATS"]
    _write(secrets / "postgres" / "password", credentials.postgres_admin)
    _write(secrets / "nats" / "users.conf", credentials.nats_authorization())
    for service in provision.SERVICES:
        addresses = credentials.addresses_for(service, home.composed_database_url, nats)
        for name, value in (addresses | home.owner_secrets(service)).items():
            _write(secrets / service / name.lower(), value)
    _adopt_settings(home, project)


def _adopt_settings(home: Home, project: Path) -> None:
    """The project's file is copied when it has changed, so `sources add` lasts until then."""
    given, last_copied = project / "signalforge.toml", home.path / "copied.toml"
    if given.is_file():
        loading.load(given)
        if not last_copied.exists() or last_copied.read_bytes() != given.read_bytes():
            _write(home.config_file, loading.read_settings(given))
            shutil.copyfile(given, last_copied)
    elif not home.config_file.exists():
        _write(home.config_file, starter_text())
    for policy in (project / "policies").glob("*.md"):
        if not policy.is_symlink():
            _write(home.config_file.with_name("policies") / policy.name, loading.read_text(policy))


def _write(file: Path, text: str) -> None:
    """Readable by any user, since the servers have their own. The volume is what keeps it private."""
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f".{file.name}")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.chmod(0o644)
    unfinished.replace(file)


async def provide(home: Home) -> None:
    await provision.database(home.composed_database_url, home.credentials.postgres)
    await provision.stream(home.credentials.nats_admin_url(os.environ["SIGNALFORGE_COMPOSE_NATS"]))
    async with connect(home.composed_database_url) as admin:
        await retention.apply(admin, home.settings())


if __name__ == "__main__":
    try:
        if sys.argv[1] == "prepare":
            prepare(Home.locate(), *map(Path, sys.argv[2:]))
        else:
            stack.run(provide(Home.locate()))
    except SignalForgeError as error:
        terminal.error(str(error))
        sys.exit(error.exit_status)
