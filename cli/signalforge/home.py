"""The home: the folder that holds signalforge.toml and all local state."""

import hmac
import io
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import platformdirs
from dotenv import dotenv_values

from signalforge import packs, terminal
from signalforge.credentials import with_login
from signalforge.home_folder import HomeFolder, create_once
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError
from signalforge_shared.events import ServiceName


@dataclass(frozen=True)
class Home(HomeFolder):
    @classmethod
    def locate(cls) -> Self:
        """The user's home, created if this is its first use."""
        chosen = os.environ.get("SIGNALFORGE_HOME")
        path = Path(chosen).expanduser() if chosen else platformdirs.user_data_path("signalforge")
        return cls.at(path)

    @classmethod
    def at(cls, path: Path) -> Self:
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadInputError(
                f"Cannot use {path} as a home ({error.strerror}): "
                "set SIGNALFORGE_HOME to a folder that you can write to."
            ) from None
        return cls(path.resolve())

    @property
    def composed_database_url(self) -> str:
        server = os.environ["SIGNALFORGE_COMPOSE_POSTGRES"]
        return with_login(server, "signalforge_admin", self.credentials.postgres_admin)

    def settings(self, *, starter: bool = False) -> Settings:
        """Read the configuration. With `starter`, a home that has none is offered the packs.

        Without it the file is left for a later `up` to write, and the defaults apply.
        """
        if starter and not self.config_file.exists():
            chosen = packs.offer()
            create_once(self.config_file, starter_text(chosen))
            names = ", ".join(pack.name for pack in chosen) or "none"
            terminal.say(f"Wrote a starter watchlist to {self.config_file}")
            terminal.say(f"Its packs: {names}. `signalforge sources packs` lists them all.")
        return loading.load(self.config_file, missing_ok=True)

    def environment(self) -> dict[str, str]:
        """Our environment, laid over the home's optional `.env`, where keys can be kept."""
        return self.kept_variables() | dict(os.environ)

    def kept_variables(self) -> dict[str, str]:
        kept = self.path / ".env"
        values = dotenv_values(stream=io.StringIO(loading.read_text(kept))) if kept.exists() else {}
        return {name: value for name, value in values.items() if value}

    @property
    def token_file(self) -> Path:
        return self.path / "owner-token"

    @property
    def owner_token(self) -> str:
        """Apart from the home's secret, so that it can be replaced."""
        create_once(self.token_file, secrets.token_hex(16))
        return self.token_file.read_text().strip()

    def owner_secrets(self, service: ServiceName) -> dict[str, str]:
        """The notifier can sign a link, but cannot work the token out from its key."""
        if service not in ("owner", "notifier"):
            return {}
        key = hmac.new(self.owner_token.encode(), b"feedback links", "sha256").hexdigest()
        token = {"SIGNALFORGE_OWNER_TOKEN": self.owner_token} if service == "owner" else {}
        return {"SIGNALFORGE_LINK_KEY": key} | token


def starter_text(chosen: Sequence[packs.Pack] | None = None) -> str:
    """A first configuration, by default with the usual packs."""
    opening = files(__package__).joinpath("starter.toml").read_text("utf-8")
    chosen = packs.named(packs.USUAL) if chosen is None else chosen
    return "\n".join([opening, *(pack.text for pack in chosen)])
