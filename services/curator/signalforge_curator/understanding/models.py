"""The models that read items, and which of them reads which item."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from signalforge_curator import learned
from signalforge_curator.learned.weights import EmbedderName
from signalforge_curator.understanding import languages
from signalforge_curator.understanding.appraisers import Appraisers
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.profiles import Profile

BRIDGE_FILE = "bridge.npz"

# The multilingual model is a large download, which a stray foreign headline does not justify.
_FOREIGN_SHARE = 0.01
_FEWEST_FOREIGN = 5
_SHARE_OF_A_FEW = 0.15  # among a handful of items, fewer will do


@dataclass(frozen=True, eq=False)
class Bridge:
    """A linear map from the multilingual embedder's space into the English embedder's.

    So items of all languages can be compared, while English ones keep the better and cheaper model.
    """

    multilingual: EmbedderName
    english: EmbedderName
    matrix: Vector

    def carry(self, embedding: Vector) -> Vector:
        carried: Vector = embedding @ self.matrix
        return carried / np.linalg.norm(carried)


@cache
def shipped_bridge() -> Bridge:
    with np.load(learned.FOLDER / BRIDGE_FILE) as stored:
        multilingual, english = map(EmbedderName.model_validate_json, stored["embedders"])
        return Bridge(multilingual, english, stored["matrix"].astype(np.float32))


def needs_multilingual(in_english: Sequence[bool]) -> bool:
    """From whether each item of a look-back is in English."""
    foreign = in_english.count(False)
    is_no_stray = foreign >= min(_FEWEST_FOREIGN, _SHARE_OF_A_FEW * len(in_english))
    return foreign > 0 and is_no_stray and foreign >= _FOREIGN_SHARE * len(in_english)


@dataclass(frozen=True)
class Models:
    appraisers: Appraisers
    bridge: Bridge
    embedder: Embedder | None = None
    embedder_reads_all: bool = False
    """The user's own embedder is multilingual, so no second one is needed."""
    multilingual: Embedder | None = None

    @cached_property
    def has_usual_embedder(self) -> bool:
        """Whether the embedder is the one that the bridge and the linear appraisers were made for."""
        return bool(self.embedder and self.bridge.english.is_that_of(self.embedder.fingerprint))

    def embedder_for(self, profile: Profile) -> Embedder | None:
        if profile.english or self.embedder_reads_all:
            return self.embedder
        # In Latin script, even an English model makes something of the names.
        return self.multilingual or (self.embedder if profile.latin else None)

    def meaning_of(self, text: str) -> Vector | None:
        """Of a few words of the user's, which are too few to tell one Latin language from another."""
        if self.embedder and (self.embedder_reads_all or languages.is_latin_text(text)):
            return self.embedder.embed([text])[0]
        return self.bridge.carry(self.multilingual.embed([text])[0]) if self.multilingual else None

    def completed(
        self, profile: Profile, embedding: Vector | None, tuned_logits: Vector | None
    ) -> Profile:
        """`embedding` is from `embedder_for`, and `tuned_logits` are from the tuned appraiser."""
        if profile.english:
            meaning = embedding if self.has_usual_embedder else None
            appraisal = self.appraisers.of_english(tuned_logits, meaning, profile.phrases)
        elif self.multilingual and embedding is not None:
            embedding = self.bridge.carry(embedding)
            appraisal = self.appraisers.of_foreign(embedding, profile.phrases)
        else:
            appraisal = self.appraisers.of_foreign(None, profile.phrases)
        return dataclasses.replace(profile, embedding=embedding, appraisal=appraisal)
