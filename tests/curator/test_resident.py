import asyncio

import numpy as np
import psutil
import pytest

from signalforge_curator import learned, service
from signalforge_curator.understanding import appraisers, model_process, resident
from signalforge_curator.understanding.model_process import ModelProcessError

TEXTS = ["Ferry strikes the pier"]


def process_of(model):
    """The one that its first use starts."""
    before = set(psutil.Process().children())
    model.logits(TEXTS)
    (started,) = set(psutil.Process().children()) - before
    return started


@pytest.fixture
def model():
    return appraisers.TunedAppraiser(learned.FOLDER / appraisers.TUNED_FILE)


def test_a_model_that_was_unloaded_or_killed_gives_the_same_result_when_it_is_back(model):
    process, before = process_of(model), model.logits(TEXTS)
    resident.release_idle(3600)
    assert process.is_running()
    resident.release_idle(0)
    assert not process.is_running()

    process = process_of(model)
    process.kill()
    process.wait()
    assert np.array_equal(model.logits(TEXTS), before)


def test_a_frozen_model_is_replaced(model, monkeypatch):
    process, before = process_of(model), model.logits(TEXTS)
    monkeypatch.setattr(model_process, "_PATIENCE_SECONDS", 1)
    process.suspend()
    assert np.array_equal(model.logits(TEXTS), before) and not process.is_running()


def test_a_model_that_cannot_load_names_the_cause(tmp_path):
    (graph := tmp_path / "model.onnx").write_text("This is no graph.")
    with pytest.raises(ModelProcessError, match=r"model\.onnx"):
        appraisers.TunedAppraiser(graph).logits(TEXTS)


async def test_a_curator_that_keeps_the_schedule_unloads_its_models_unasked(
    pipeline, model, monkeypatch
):
    monkeypatch.setattr(service, "_UNLOAD_SECONDS", 0.05)
    process = process_of(model)
    pipeline.backend.scheduled = True
    async with pipeline.running("curator"):
        await asyncio.to_thread(process.wait, 30)
