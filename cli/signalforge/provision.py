"""Prepares Postgres and NATS for the services. It is safe to repeat, and runs at every start."""

import json
from collections.abc import Mapping
from typing import get_args

import asyncpg
import nats
import nats.errors
from nats.aio.client import Client
from nats.js import api

from signalforge_shared import subjects
from signalforge_shared.database import schema
from signalforge_shared.database.connections import Connection, connect
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.events import ServiceName

SERVICES: tuple[ServiceName, ...] = get_args(ServiceName)
NATS_SERVICES: tuple[ServiceName, ...] = tuple(
    name for name in SERVICES if name not in ("reader", "owner")
)
NATS_ADMIN = "admin"

Passwords = Mapping[ServiceName, str]

_EVENT_LIFETIME_SECONDS = 3 * 24 * 3600  # what expires unhandled is announced again


def role_of(database: str, service: ServiceName) -> str:
    """Roles belong to the whole server, so each database has its own."""
    return f"{database}_{service}"


async def database(admin_url: str, passwords: Passwords) -> None:
    """Migrate the database at `admin_url`, and give each service a role in it."""
    async with connect(admin_url) as admin:
        try:
            async with admin.transaction():
                await admin.execute("SELECT pg_advisory_xact_lock(hashtext('signalforge.roles'))")
                for service in SERVICES:
                    await _ensure_role(admin, f"sf_{service}")
                await schema.migrate(admin)
                await _admit(admin, passwords)
        except (asyncpg.FeatureNotSupportedError, asyncpg.UndefinedFileError) as error:
            raise SignalForgeError(
                f"Postgres cannot be prepared ({error.args[0]}): install pgvector and pg_trgm on the server."
            ) from error
        except asyncpg.InsufficientPrivilegeError as error:
            raise SignalForgeError(
                f"Postgres cannot be prepared ({error.args[0]}): the role must own the database "
                "and have CREATEROLE, and a superuser must have run CREATE EXTENSION vector there."
            ) from error


async def _admit(admin: Connection, passwords: Passwords) -> None:
    name = await admin.fetchval("SELECT current_database()")
    await _run(admin, "REVOKE ALL ON DATABASE %I FROM PUBLIC", name)
    for service, password in passwords.items():
        role = role_of(name, service)
        await _ensure_role(admin, role)
        await _run(admin, "ALTER ROLE %I LOGIN PASSWORD %L", role, password)
        await _run(admin, "GRANT %I TO %I", f"sf_{service}", role)
        await _run(admin, "GRANT CONNECT ON DATABASE %I TO %I", name, role)


async def _ensure_role(admin: Connection, role: str) -> None:
    if not await admin.fetchval("SELECT true FROM pg_roles WHERE rolname = $1", role):
        await _run(admin, "CREATE ROLE %I", role)


async def _run(admin: Connection, template: str, *values: str) -> None:
    """These statements take no parameters, so Postgres is asked to do the quoting."""
    statement = await admin.fetchval("SELECT format($1, VARIADIC $2::text[])", template, values)
    await admin.execute(statement)


def nats_authorization(admin_password: str, passwords: Passwords) -> str:
    """The `authorization` block of a NATS configuration. A user bears its service's name."""
    users: list[dict[str, object]] = [{"user": NATS_ADMIN, "password": admin_password}]
    for service in NATS_SERVICES:
        permissions = {
            "publish": {"allow": subjects.may_publish(service)},
            "subscribe": {"allow": subjects.may_subscribe(service)},
        }
        users.append({"user": service, "password": passwords[service], "permissions": permissions})
    return f"authorization {json.dumps({'users': users}, indent=2)}\n"


async def stream(admin_url: str) -> None:
    """Make the stream, and each service's consumers."""
    try:
        client = await _connect_once(admin_url)
        try:
            jetstream = client.jetstream()
            await jetstream.add_stream(
                name=subjects.STREAM,
                subjects=[subjects.STREAM_SUBJECTS],
                max_age=_EVENT_LIFETIME_SECONDS,
            )
            for service in NATS_SERVICES:
                for consumer in subjects.consumers_of(service):
                    await jetstream.add_consumer(subjects.STREAM, _durable(consumer))
        finally:
            await client.close()
    except (OSError, nats.errors.Error) as error:
        raise SignalForgeError(
            f"Cannot prepare NATS ({str(error) or 'no answer'}): check its address and password, "
            "and that JetStream is on."
        ) from error


async def _connect_once(url: str) -> Client:
    causes: list[Exception] = []

    async def remember(error: Exception) -> None:
        causes.append(error)

    try:
        return await nats.connect(
            url, error_cb=remember, max_reconnect_attempts=1, reconnect_time_wait=0
        )
    except nats.errors.NoServersError as error:  # which does not say why
        raise (causes[-1] if causes else error) from None


def _durable(consumer: subjects.Consumer) -> api.ConsumerConfig:
    return api.ConsumerConfig(
        durable_name=consumer.name,
        filter_subject=consumer.subject,
        ack_policy=api.AckPolicy.EXPLICIT,
        ack_wait=subjects.ACK_WAIT_SECONDS,
        max_waiting=4096,  # every slot of every replica keeps a pull open
    )
