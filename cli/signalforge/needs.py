"""Works out what a command asks of the supervisor: its servers, and each service's environment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from pydantic import BaseModel

from signalforge import inheritance
from signalforge.credentials import database_of
from signalforge.home import Home
from signalforge.servers import nats, postgres
from signalforge.supervisor.messages import Existing, Installed, Needs, Replica
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError
from signalforge_shared.events import ServiceName

Address = tuple[str, int]  # a host and a port


def of(
    home: Home,
    services: Sequence[ServiceName],
    *,
    scheduled: bool = False,
    reader: Address | None = None,
    owner: Address | None = None,
) -> Needs:
    """Name a service several times for several replicas. Downloads the servers if need be."""
    environment = home.environment()
    wanted = list(_named(services))
    if reader:
        wanted.append(("reader", f"reader-{reader[1]}"))
    if owner:
        wanted.append(("owner", f"owner-{owner[1]}"))
    replicas = []
    if wanted:
        settings = home.settings()
        for service, name in wanted:
            told = {
                "SIGNALFORGE_CONFIG": str(home.config_file),
                "SIGNALFORGE_SCHEDULED": str(scheduled).lower(),
                **_where(service, reader or (settings.reader.host, settings.reader.port), owner),
                **home.owner_secrets(service),
            }
            inherited = inherited_by(service, settings, environment)
            replicas.append(Replica(service=service, name=name, environment=inherited | told))
    return Needs(
        postgres=_postgres(environment),
        nats=_nats(environment) if services else None,
        replicas=replicas,
        scheduled=scheduled,
    )


def inherited_by(
    service: ServiceName, settings: Settings, environment: Mapping[str, str]
) -> dict[str, str]:
    keys = {name: environment[name] for name in key_variables(service, settings) & {*environment}}
    return inheritance.of(service, environment) | keys


def key_variables(service: ServiceName, settings: Settings) -> set[str]:
    """The variables that hold a service's keys: the values of its settings that end in `_env`."""
    holders: dict[ServiceName, Iterable[BaseModel]] = {
        "collector": settings.sources,
        "curator": settings.chain("curator"),
        "editor": settings.chain("editor"),
        "notifier": settings.notify,
    }
    research = {each.key_variable for each in settings.research if service == "collector"}
    return research | {
        value
        for section in holders.get(service, ())
        for setting, value in section
        if setting.endswith("_env") and value
    }


def _where(service: ServiceName, reader: Address, owner: Address | None) -> dict[str, str]:
    """Where the two web services listen, for those that serve them or link to them."""
    if service not in ("reader", "owner", "notifier"):
        return {}
    told = {"SIGNALFORGE_READER_HOST": reader[0], "SIGNALFORGE_READER_PORT": str(reader[1])}
    if owner:
        told |= {"SIGNALFORGE_OWNER_HOST": owner[0], "SIGNALFORGE_OWNER_PORT": str(owner[1])}
    return told


def _named(services: Sequence[ServiceName]) -> Iterator[tuple[ServiceName, str]]:
    for service, copies in Counter(services).items():
        yield service, service
        for number in range(2, copies + 1):
            yield service, f"{service}-{number}"


def _postgres(environment: Mapping[str, str]) -> Installed | Existing:
    url = environment.get("SIGNALFORGE_POSTGRES_SERVER")
    if not url:
        return Installed(path=postgres.install())
    if _scheme(url) not in ("postgres", "postgresql") or not database_of(url):
        raise BadInputError(
            "SIGNALFORGE_POSTGRES_SERVER should look like "
            "postgresql://USER:PASSWORD@HOST:5432/DATABASE."
        )
    return Existing(url=url)


def _nats(environment: Mapping[str, str]) -> Installed | Existing:
    url = environment.get("SIGNALFORGE_NATS_SERVER")
    if not url:
        return Installed(path=nats.install(environment.get("SIGNALFORGE_NATS_BINARY")))
    if _scheme(url) not in ("nats", "tls") or "@" in url:
        raise BadInputError(
            "SIGNALFORGE_NATS_SERVER should look like nats://HOST:4222, with no login: "
            "SignalForge brings its own users."
        )
    return Existing(url=url)


def _scheme(url: str) -> str:
    try:
        return urlsplit(url).scheme
    except ValueError:
        return ""
