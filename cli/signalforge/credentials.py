"""The passwords of one installation, each derived from its one secret."""

import hmac
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from signalforge import provision
from signalforge_shared.events import ServiceName


@dataclass(frozen=True)
class Credentials:
    """A service that learns its own password learns nothing of another's."""

    secret: str = field(repr=False)

    @property
    def postgres_admin(self) -> str:
        return self._derive("postgres admin")

    @property
    def postgres(self) -> dict[ServiceName, str]:
        return {service: self._derive(f"postgres {service}") for service in provision.SERVICES}

    @property
    def nats_admin(self) -> str:
        return self._derive("nats admin")

    @property
    def nats(self) -> dict[ServiceName, str]:
        return {service: self._derive(f"nats {service}") for service in provision.NATS_SERVICES}

    def nats_authorization(self) -> str:
        return provision.nats_authorization(self.nats_admin, self.nats)

    def nats_admin_url(self, server: str) -> str:
        return with_login(server, provision.NATS_ADMIN, self.nats_admin)

    def addresses_for(
        self, service: ServiceName, admin_url: str, nats_server: str | None
    ) -> dict[str, str]:
        """The variables that let one service in, as itself."""
        role = provision.role_of(database_of(admin_url), service)
        told = {"SIGNALFORGE_DATABASE_URL": with_login(admin_url, role, self.postgres[service])}
        if nats_server and service in provision.NATS_SERVICES:
            told["SIGNALFORGE_NATS_URL"] = with_login(nats_server, service, self.nats[service])
        return told

    def _derive(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def with_login(url: str, user: str, password: str) -> str:
    """The same address as another user. A login among the query's parameters is dropped too."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2]
    kept = [pair for pair in parts.query.split("&") if not pair.startswith(("user=", "password="))]
    login = f"{quote(user, safe='')}:{quote(password, safe='')}"
    return parts._replace(netloc=f"{login}@{host}", query="&".join(kept)).geturl()


def database_of(url: str) -> str:
    return unquote(urlsplit(url).path.lstrip("/"))
