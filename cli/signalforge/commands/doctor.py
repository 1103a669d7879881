"""`signalforge doctor`: is everything set up?"""

import asyncio
import os
from collections.abc import AsyncIterator

import typer

from signalforge import stack, terminal
from signalforge.home import Home
from signalforge_agent import check, pricing
from signalforge_agent.failures import ModelError
from signalforge_agent.policies import Policies
from signalforge_curator.learned import weights
from signalforge_curator.understanding.embedders import Embedder, ModelUnavailableError
from signalforge_reader.queries import operations
from signalforge_shared.config.curator import NO_EMBEDDINGS
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.store import sources
from signalforge_shared.store.lineages import DEFAULT

Finding = tuple[bool, str]


def command() -> None:
    """Check the settings, the servers, the sources and the models. Each model gets one small real
    call. The exit status is 1 if anything is wrong."""
    home = Home.locate()
    settings = home.settings()
    os.environ.update(home.environment())
    raise typer.Exit(not stack.run(_examine(home, settings)))


async def _examine(home: Home, settings: Settings) -> bool:
    healthy = True
    for examine in (_settings, _stack, _embeddings, _models):
        try:
            async for well, finding in examine(home, settings):
                healthy &= well
                print(terminal.inert(f"{'ok' if well else 'FAIL':<5} {finding}"), flush=True)
        except SignalForgeError as error:
            healthy = False
            print(terminal.inert(f"FAIL  {error}"), flush=True)
    return healthy


async def _settings(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    written = home.config_file.exists()
    yield True, f"Settings: {home.config_file}" + ", which `up` will write" * (not written)
    yield True, f"Schedule: daily at {settings.publish_at:%H:%M}, {settings.timezone}"
    if written:
        yield (
            bool(settings.sources),
            f"Watchlist: {terminal.count(len(settings.watchlist), 'source')}",
        )
    weights.load(settings.curator.weights)
    yield True, f"Policies: version {Policies.load(home.config_file, settings).version}"


async def _stack(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    async with stack.open_stack(home, stack.PIPELINE) as running:
        yield True, f"Postgres {await running.pool.fetchval('SHOW server_version')}, with pgvector"

        async def consuming() -> bool | None:
            alive = {each.service for each in await operations.heartbeats(running.pool)}
            return alive >= set(stack.PIPELINE) or None

        try:
            await asyncio.wait_for(running.until(consuming), 60)
            yield True, "NATS, and the services are consuming"
        except TimeoutError:
            yield False, f"Not every service is consuming; see {home.log_of('supervisor').parent}"
        for source in await sources.health(running.pool, DEFAULT):
            if source.error:
                yield False, f"Source {source.name.raw}: {source.error.raw}"
        if parked := await operations.parked(running.pool):
            yield False, f"{terminal.count(len(parked), 'parked event')}: see `signalforge status`"


async def _embeddings(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    name = settings.curator.embedding_model
    try:
        embedder = None if name == NO_EMBEDDINGS else await asyncio.to_thread(Embedder, name)
    except ModelUnavailableError as error:
        yield (
            False,
            f"Embedding model {name}: it cannot be loaded, so words alone will be used. {error}",
        )
        return
    trained_with = weights.load(settings.curator.weights).same_story.embedder
    if embedder and trained_with and not trained_with.is_that_of(embedder.fingerprint):
        caveat = f"the weights were trained with {trained_with.name}, so expect worse grouping"
        yield True, f"Embedding model: {name}, but {caveat}"
    else:
        yield True, f"Embedding model: {name}"


async def _models(home: Home, settings: Settings) -> AsyncIterator[Finding]:
    if not settings.models:
        yield True, "Models: none is configured, so the local judge does all the work"
    for model in settings.models:
        try:
            await check.try_model(model)
        except ModelError as error:
            yield False, f"Model {model.name}: {error}."
            continue
        yield True, f"Model {model.name} answers and calls tools"
        yield model.name not in pricing.beyond_budget(settings), _about_price(model)
        if (
            model.base_url
            and not model.context_tokens
            and pricing.price(model).basis in ("set", "unknown")
        ):
            advice = "set context_tokens if its server's context is small"
            yield True, f"Context of {model.name}: taken to be large enough; {advice}"


def _about_price(model: ModelSettings) -> str:
    price = pricing.price(model)
    if price.basis == "unknown":
        return (
            f"Price of {model.name}: unknown, so the daily budget cannot limit it. "
            "Set input_usd and output_usd, to 0 if it is free."
        )
    return (
        f"Price of {model.name}: ${price.input_usd:g} in and ${price.output_usd:g} out "
        f"for a million tokens ({price.basis})"
    )
