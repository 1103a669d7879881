import asyncio
import weakref

import numpy as np

from signalforge_curator import learned, service
from signalforge_curator.understanding import appraisers, resident
from signalforge_curator.understanding.encoder import Encoder
from signalforge_shared import garbage


def test_an_idle_model_is_unloaded_and_gives_the_same_result_when_it_is_back():
    loaded = []

    def load():
        encoder = Encoder(learned.FOLDER / appraisers.TUNED_FILE, appraisers.tokenizer())
        loaded.append(weakref.ref(encoder))
        return encoder

    model = resident.ResidentEncoder(load)
    before = model.encode(["Ferry strikes the pier"])
    resident.release_idle(3600)
    assert loaded[0]()
    resident.release_idle(0)
    assert not loaded[0]()
    assert np.array_equal(model.encode(["Ferry strikes the pier"]), before) and len(loaded) == 2


async def test_a_curator_that_keeps_the_schedule_unloads_its_models_unasked(pipeline, monkeypatch):
    given_back, loop = asyncio.Event(), asyncio.get_running_loop()
    monkeypatch.setattr(service, "_UNLOAD_SECONDS", 0.05)
    monkeypatch.setattr(garbage, "give_back", lambda: loop.call_soon_threadsafe(given_back.set))
    appraisers.shipped().tuned.logits(["Ferry strikes the pier"])
    pipeline.backend.scheduled = True
    async with pipeline.running("curator"):
        await asyncio.wait_for(given_back.wait(), 30)
