"""Sentence embeddings from an ONNX model."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from signalforge_shared.folders import cache_dir

Vector = NDArray[np.float32]

LONGEST_INPUT = 96  # tokens: a headline and the sentence or two that say what happened

_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_THREADS = 4


class ModelUnavailableError(Exception):
    pass


class Embedder:
    def __init__(self, name: str) -> None:
        """Loads the model, and downloads it if it is in no cache."""
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            weights, vocabulary = locate(name)
            self._session = onnxruntime.InferenceSession(weights, options)
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        except Exception as error:  # three libraries, with no common base for their errors
            raise ModelUnavailableError(f"{type(error).__name__}: {error}"[:300]) from error
        self._inputs = {each.name for each in self._session.get_inputs()}

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """One text a run: nothing is padded, and a quantised result cannot depend on its batch."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            return list(threads.map(self._embed, self.tokens(texts)))

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        from tokenizers import Padding, Truncation

        limit = Truncation(max_length=LONGEST_INPUT)
        encoded = self._tokenizer.encode_batch(list(texts), padding=Padding(), truncation=limit)
        return [list(each.ids)[: sum(each.attention_mask)] for each in encoded]

    def _embed(self, tokens: list[int]) -> Vector:
        ids = np.array([tokens], np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        states = self._session.run(None, {name: offered[name] for name in self._inputs})[0][0]
        vector: Vector = states.sum(axis=0) if states.ndim == 2 else states
        return vector / np.linalg.norm(vector)


def locate(name: str) -> tuple[Path, Path]:
    """The model's weights and its tokenizer."""
    if (folder := Path(name).expanduser()).is_dir():
        weights = next((folder / file for file in _WEIGHTS if (folder / file).exists()), None)
        if not weights:
            raise FileNotFoundError(f"{folder} holds no model.onnx")
        return weights, folder / "tokenizer.json"
    return _from_hub(name, _WEIGHTS), _from_hub(name, ("tokenizer.json",))


def _from_hub(name: str, choices: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    cache = cache_dir() / "models"
    for file in choices:
        if isinstance(cached := try_to_load_from_cache(name, file, cache_dir=cache), str):
            return Path(cached)
    for file in choices:
        try:
            return Path(hf_hub_download(name, file, cache_dir=cache))
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError(f"{name} has no {choices[-1]}")
