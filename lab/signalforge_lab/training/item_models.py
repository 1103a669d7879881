"""Makes the models that read single items: the bridge and the appraisers.

The later networks must learn from appraisals as unsure as those of unseen news. So each appraiser is
first made twice, from half of the lessons each, and each half is appraised by the other's.
"""

import dataclasses
import shutil
import zlib
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from signalforge_curator import learned
from signalforge_curator.understanding import (
    appraisers,
    bert,
    languages,
    models,
    passages,
    profiles,
)
from signalforge_curator.understanding.appraisers import Appraisers, LinearAppraiser, TunedAppraiser
from signalforge_curator.understanding.bert import Tensors
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.models import Bridge, Models
from signalforge_lab.training import fine_tuning, linear, targets
from signalforge_lab.training.lessons import Lesson
from signalforge_lab.training.syllabus import Syllabus
from signalforge_lab.training.workshop import Workshop
from signalforge_shared.config.curator import CuratorSettings

HALVES = (0, 1)

_HALF_EPOCHS, _HALF_RATE = 3, 1.4e-4
_WHOLE_RATE = 6e-5
# One in so many of a week's items fits the bridge. There are fewer weeks of world news.
_BRIDGE_SAMPLE = {"tech": 8, "world": 3}


class ItemModels:
    def __init__(self, syllabus: Syllabus, workshop: Workshop) -> None:
        self._syllabus, self._workshop = syllabus, workshop
        self.embedder = Embedder(CuratorSettings().embedding_model)
        self._multilingual = Embedder(CuratorSettings().multilingual_model)

    def of_half(self, half: int) -> Models:
        return self._models(f"half{half}", self._tuned_on_half(half), self._syllabus.half(half))

    def of_whole(self) -> Models:
        """The tuned appraiser starts from the mean of its halves, and goes over all lessons."""
        lessons = [lesson for half in HALVES for lesson in self._syllabus.half(half)]

        def tuned() -> Tensors:
            start = fine_tuning.averaged([self._tuned_on_half(half) for half in HALVES])
            return fine_tuning.tune(start, _english(lessons), epochs=1, rate=_WHOLE_RATE)

        return self._models("whole", self._workshop.once("tuned-whole", tuned), lessons)

    def ship(self) -> None:
        whole, folder = self.of_whole(), learned.FOLDER
        shutil.copy(self._workshop.folder / "whole.onnx", folder / appraisers.TUNED_FILE)
        linear.save_appraiser(whole.appraisers.english, folder / appraisers.ENGLISH_FILE)
        linear.save_appraiser(whole.appraisers.foreign, folder / appraisers.FOREIGN_FILE)
        linear.save_bridge(whole.bridge, folder / models.BRIDGE_FILE)

    def _models(self, name: str, tuned: Tensors, lessons: Sequence[Lesson]) -> Models:
        graph = self._workshop.folder / f"{name}.onnx"
        graph.write_bytes(bert.to_onnx(tuned, fine_tuning.ATTENTION_HEADS))
        english, foreign = self._workshop.once(f"linear-{name}", partial(self._linear, lessons))
        made = Appraisers(TunedAppraiser(graph), english, foreign)
        return Models(made, self._bridge, self.embedder, multilingual=self._multilingual)

    def _tuned_on_half(self, half: int) -> Tensors:
        def tuned() -> Tensors:
            wanted = _english(self._syllabus.half(half))
            start = fine_tuning.pretrained()
            return fine_tuning.tune(start, wanted, epochs=_HALF_EPOCHS, rate=_HALF_RATE)

        return self._workshop.once(f"tuned-half{half}", tuned)

    @cached_property
    def _bridge(self) -> Bridge:
        texts = [
            text
            for week in self._syllabus.weeks
            if (step := _BRIDGE_SAMPLE.get(week.name.partition("-")[0]))
            for text in map(passages.to_embed, week.items.values())
            if zlib.crc32(text.encode()) % step == 0
        ]
        both = (self._multilingual, self.embedder)
        embedded = (np.array(self._workshop.run(each.name, each.embed, texts)) for each in both)
        return Bridge(both[0].identity, both[1].identity, linear.bridge_matrix(*embedded))

    def _linear(self, lessons: Sequence[Lesson]) -> tuple[LinearAppraiser, LinearAppraiser]:
        wanted = targets.of(lessons)
        plain = [profiles.of(each.item) for each in wanted]
        examples = []
        for english, embedder in ((True, self.embedder), (False, self._multilingual)):
            own = [(p, t) for p, t in zip(plain, wanted, strict=True) if p.english == english]
            texts = [passages.to_embed(target.item) for _, target in own]
            vectors = self._workshop.run(embedder.name, embedder.embed, texts)
            for (profile, target), vector in zip(own, vectors, strict=True):
                embedding = vector if english else self._bridge.carry(vector)
                examples.append((dataclasses.replace(profile, embedding=embedding), target))
        return linear.english_appraiser(examples), linear.foreign_appraiser(examples)


def _english(lessons: Sequence[Lesson]) -> list[targets.Target]:
    return [each for each in targets.of(lessons) if languages.is_english(each.item)]
