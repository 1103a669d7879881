import weakref

import numpy as np

from signalforge_curator import learned
from signalforge_curator.understanding import appraisers, resident
from signalforge_curator.understanding.encoder import Encoder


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
