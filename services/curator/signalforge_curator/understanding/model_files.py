"""Finds a sentence model's files in a folder, or fetches them from Hugging Face."""

import json
from pathlib import Path

from filelock import FileLock

from signalforge_shared import ids
from signalforge_shared.folders import cache_dir

_SAFETENSORS = "model.safetensors"
_QUANTISED = ("onnx/model_quantized.onnx", "model_quantized.onnx")
_FULL_SIZE = ("onnx/model.onnx", "model.onnx")
# Safetensors are quantised here, and then run faster than a full-size graph would.
_WEIGHTS = (*_QUANTISED, _SAFETENSORS, *_FULL_SIZE)


def locate(name: str) -> tuple[Path, Path]:
    """The model's ONNX graph and its tokenizer. Weights in safetensors are converted once."""
    weights = find(name, *_WEIGHTS)
    if weights.name == _SAFETENSORS:
        config = json.loads(find(name, "config.json").read_bytes())
        if config.get("model_type") == "bert":
            weights = _converted(weights, config["num_attention_heads"])
        else:
            weights = find(name, *_FULL_SIZE)
    return weights, find(name, "tokenizer.json")


def find(name: str, *choices: str) -> Path:
    """The first of these files that the model has."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import (
        HfHubHTTPError,
        LocalEntryNotFoundError,
        RemoteEntryNotFoundError,
    )

    if (folder := Path(name).expanduser()).is_dir():
        for file in choices:
            if (folder / file).exists():
                return folder / file
        raise FileNotFoundError(f"{folder} holds none of {', '.join(choices)}")
    cache = cache_dir() / "models"
    for file in choices:
        if isinstance(cached := try_to_load_from_cache(name, file, cache_dir=cache), str):
            return Path(cached)
    for file in choices:
        try:
            return Path(hf_hub_download(name, file, cache_dir=cache))
        except RemoteEntryNotFoundError:
            continue
        except LocalEntryNotFoundError as error:
            # A mirror's 404 lacks the hub's own header, and so is reported as a failure to connect.
            cause = error.__cause__
            if not isinstance(cause, HfHubHTTPError) or cause.response.status_code != 404:
                raise
    raise FileNotFoundError(f"{name} has none of {', '.join(choices)}")


def _converted(weights: Path, attention_heads: int) -> Path:
    identity = ids.derive("m", weights.resolve(), weights.stat().st_mtime_ns)
    graph = cache_dir() / "models" / "converted" / f"{identity}.onnx"
    graph.parent.mkdir(parents=True, exist_ok=True)
    # Homes share the cache, so another curator may be converting the same file.
    with FileLock(graph.with_suffix(".lock")):
        if not graph.exists():
            from safetensors.numpy import load_file

            from signalforge_curator.understanding import bert

            unfinished = graph.with_suffix(".part")
            unfinished.write_bytes(bert.to_onnx(load_file(weights), attention_heads))
            unfinished.replace(graph)
    return graph
