"""The local servers, run for real under pytest's private and long temporary folders."""

import asyncio
import os
import signal

import asyncpg
import nats as nats_client
import pytest

from signalforge.servers import nats, postgres
from signalforge_shared.errors import BadInputError, SignalForgeError

AUTHORIZATION = 'authorization { users = [{user: "someone", password: "secret"}] }'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    state = tmp_path_factory.mktemp("server") / ("a long name 資料 " * 8)
    server = postgres.PostgresServer(postgres.install(), state, "p@ss/word", durable=False)
    server.start()
    yield server
    server.stop()


async def ask(server, query, password="p@ss/word"):
    connection = await asyncpg.connect(server.dsn(postgres.ADMIN, password, "postgres"))
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


async def test_postgres_has_pgvector_and_no_tcp_port(server):
    await ask(server, "create extension vector")
    assert await ask(server, "select '[1,0]'::vector <-> '[1,1]'") == 1
    assert await ask(server, "show listen_addresses") == ""


async def test_postgres_refuses_a_wrong_password(server):
    with pytest.raises(asyncpg.InvalidPasswordError):
        await ask(server, "select 1", password="guess")


async def test_postgres_comes_back_after_being_killed(server):
    await ask(server, "create table kept as select 7 as n")
    await ask(server, "checkpoint")
    pid = server.pid
    os.kill(pid, signal.SIGKILL)
    await asyncio.to_thread(os.waitid, os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    server.start()
    assert await ask(server, "select n from kept") == 7


async def test_nats_keeps_its_port_and_streams_across_a_restart(tmp_path):
    server = nats.NatsServer(nats.install(), tmp_path / "a b 資料", AUTHORIZATION)
    server.start()
    url = server.url
    try:
        async with await nats_client.connect(url, user="someone", password="secret") as client:
            await client.jetstream().add_stream(name="kept")
        server.stop()
        server.start()
        async with await nats_client.connect(url, user="someone", password="secret") as client:
            assert (await client.jetstream().stream_info("kept")).config.name == "kept"
    finally:
        server.stop()
    assert server.pid is None


def test_a_server_that_cannot_start_is_quoted(tmp_path):
    with pytest.raises(SignalForgeError, match=r"NATS did not start \(.*nats\.conf"):
        nats.NatsServer(nats.install(), tmp_path, "no_such_key: 1").start()


def test_a_named_nats_program_must_exist(monkeypatch, tmp_path):
    monkeypatch.setenv("SIGNALFORGE_NATS_BINARY", str(tmp_path / "missing"))
    with pytest.raises(BadInputError, match="not a program"):
        nats.install()
