"""The two one-shot steps of a compose stack.

python -m signalforge.compose prepare PROJECT SECRETS   before the servers start
python -m signalforge.compose provision                 once they have
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from signalforge import provision, retention, stack, terminal
from signalforge.home import Home, starter_text
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.database.connections import connect
from signalforge_shared.errors import SignalForgeError

_NATS_CONFIG = "deploy/nats.conf"


@dataclass(frozen=True)
class _Project:
    """What is taken from the checkout."""

    nats_config: str
    settings: str | None
    policies: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        settings, policies = folder / "signalforge.toml", (folder / "policies").glob("*.md")
        return cls(
            loading.read_text(folder / _NATS_CONFIG),
            loading.read_settings(settings) if settings.is_file() else None,
            {file.name: loading.read_text(file) for file in policies if not file.is_symlink()},
        )


def prepare(home: Home, project: Path, secrets: Path) -> None:
    """Give each container its own credentials, in a folder that only it mounts, and the settings."""
    given = _Project.read(project)
    _become_owner_of(home.path)
    credentials, nats = home.credentials, os.environ["SIGNALFORGE_COMPOSE_NATS"]
    _write(secrets / "postgres" / "password", credentials.postgres_admin)
    _write(secrets / "nats" / "nats.conf", given.nats_config)
    _write(secrets / "nats" / "users.conf", credentials.nats_authorization())
    for service in provision.SERVICES:
        addresses = credentials.addresses_for(service, home.composed_database_url, nats)
        for name, value in (addresses | home.owner_secrets(service)).items():
            _write(secrets / service / name.lower(), value)
    _adopt_settings(home, given)
    settings = home.settings()
    terminal.say(f"A brief comes daily at {settings.publish_at:%H:%M} ({settings.timezone}).")
    if settings.timezone == "UTC" and "timezone" not in settings.model_fields_set:
        terminal.say("A container cannot see your time zone: put one in .env, as TZ=Asia/Taipei.")


def _become_owner_of(folder: Path) -> None:
    """Root was needed only to read the checkout. What is written must belong to the services."""
    owner = folder.stat()
    if os.geteuid() == 0 and owner.st_uid != 0:
        os.setgroups([])
        os.setgid(owner.st_uid)  # the image gives its user a group of the same number
        os.setuid(owner.st_uid)


def _adopt_settings(home: Home, given: _Project) -> None:
    """The project's file is copied when it has changed, so `sources add` lasts until then."""
    last_copied = home.path / "copied.toml"
    if given.settings is not None:
        loading.parse(given.settings, Settings, name="signalforge.toml")
        if not last_copied.exists() or loading.read_text(last_copied) != given.settings:
            _write(home.config_file, given.settings)
            _write(last_copied, given.settings)
    elif not home.config_file.exists():
        _write(home.config_file, starter_text())
    for name, text in given.policies.items():
        _write(home.config_file.with_name("policies") / name, text)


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
