"""Fine-tunes MiniLM into the English appraiser. This needs torch, which the product does not."""

import random
import re
import sys
import time
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from safetensors.numpy import load_file
from torch.nn import functional

from signalforge_curator.understanding import appraisal, appraisers, bert, model_files, passages
from signalforge_curator.understanding.appraisal import Kind
from signalforge_curator.understanding.bert import Tensors
from signalforge_lab.training.targets import UNLABELLED, Target
from signalforge_shared.text import words

BASE = "sentence-transformers/all-MiniLM-L6-v2"
ATTENTION_HEADS = 12

# Where the processor has 16-bit arithmetic, it is several times as fast. Elsewhere it is slower.
_IN_16_BITS = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_FROZEN = ("embeddings.", "encoder.layer.0.")  # they learn little, and cost time
_BATCH = 32
_BATCHES_SORTED_TOGETHER = 40  # by length, so that little is padding
_HEAD_RATE = 2e-3
_WARM_UP = 0.06
_WEIGHT_OF_KINDS = 0.4
_WEIGHT_OF_TYPES = 1.5
_WEIGHTS_OF_GRADES = (0.7, 3.0, 2.0)
_RENAMED = 0.2  # of items, in each epoch
_HEADLINE_ONLY = 0.1
_PLAINLY_NO_NEWS = {list(Kind).index(kind) for kind in (Kind.DEAL, Kind.GUIDE, Kind.TRIVIA)}
_SHARE_OF_NO_NEWS = 0.18
_SHARE_OF_OTHERS = 0.3
_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,}\b")


def pretrained() -> Tensors:
    """With a head that knows nothing yet."""
    tensors = load_file(model_files.find(BASE, "model.safetensors"))
    width, outputs = len(tensors["embeddings.LayerNorm.bias"]), len(appraisal.COLUMNS)
    head = {
        f"{bert.HEAD}.weight": np.zeros((outputs, width), np.float32),
        f"{bert.HEAD}.bias": np.zeros(outputs, np.float32),
    }
    return {name: each for name, each in tensors.items() if each.dtype == np.float32} | head


def averaged(models: Sequence[Tensors]) -> Tensors:
    """Models that were tuned from one start stay close enough for their mean to work."""
    return {name: np.mean([each[name] for each in models], axis=0) for name in models[0]}


def tune(start: Tensors, targets: Sequence[Target], *, epochs: int, rate: float) -> Tensors:
    weights = {
        name: torch.tensor(each, requires_grad=not name.startswith(_FROZEN))
        for name, each in start.items()
    }
    head = [each for name, each in weights.items() if name.startswith(bert.HEAD)]
    body = [each for name, each in weights.items() if name.startswith("encoder.")]
    optimiser = torch.optim.AdamW(
        [{"params": head, "lr": _HEAD_RATE}, {"params": body, "lr": rate}], fused=True
    )
    chance = random.Random(len(targets))
    batches = [batch for _ in range(epochs) for batch in _epoch(targets, chance)]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / (_WARM_UP * len(batches)), 1 - step / len(batches)),
    )
    began, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        tokens, wanted = zip(*batch, strict=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=_IN_16_BITS):
            logits = _logits(weights, tokens)
        loss = loss_of(logits.float(), wanted)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head + body, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            progress = f"Step {step} of {len(batches)}, {time.monotonic() - began:.0f} s"
            print(f"{progress}: loss {np.mean(losses[-100:]):.3f}", file=sys.stderr, flush=True)
    return {name: each.detach().numpy() for name, each in weights.items()}


def _epoch(
    targets: Sequence[Target], chance: random.Random
) -> list[list[tuple[list[int], Target]]]:
    chosen = list(_sampled(targets, chance))
    chance.shuffle(chosen)
    texts = [passages.to_appraise(each.item) for each in chosen]
    lower_case = {word for text in texts for word in re.findall(r"\b[a-z]+\b", text)}
    names = sorted(
        {name for text in texts for name in _NAME.findall(text) if name.lower() not in lower_case}
    )
    known = set(names)
    varied = [_varied(text, names, known, chance) for text in texts]
    examples = list(zip(appraisers.tokenizer().ids(varied), chosen, strict=True))
    batches = []
    for start in range(0, len(examples), size := _BATCH * _BATCHES_SORTED_TOGETHER):
        alike = sorted(examples[start : start + size], key=lambda example: len(example[0]))
        batches += [alike[at : at + _BATCH] for at in range(0, len(alike), _BATCH)]
    chance.shuffle(batches)
    return batches


def _sampled(targets: Sequence[Target], chance: random.Random) -> Iterator[Target]:
    """Most items are no news. A sample of them, weighed up, teaches as much in less time."""
    for target in targets:
        share = _SHARE_OF_NO_NEWS if target.kind in _PLAINLY_NO_NEWS else _SHARE_OF_OTHERS
        if any(target.types):
            yield target
        elif chance.random() < share:
            yield target.weighed(1 / share)


def _varied(text: str, names: Sequence[str], known: set[str], chance: random.Random) -> str:
    """Next year's news has other names, so some items are shown with theirs swapped."""
    if chance.random() < _HEADLINE_ONLY:
        text = text.partition(" | ")[0] + " | "
    if chance.random() >= _RENAMED:
        return text
    swaps = {
        name: chance.choice(names)
        for name in dict.fromkeys(_NAME.findall(text))
        if name in known and not words.is_ordinary(name)
    }
    return _NAME.sub(lambda match: swaps.get(match[0], match[0]), text)


def _logits(weights: dict[str, torch.Tensor], tokens: Sequence[list[int]]) -> torch.Tensor:
    """The same steps as the graph that `bert.to_onnx` builds, for a padded batch."""

    def dense(states: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normalised(states: torch.Tensor, name: str) -> torch.Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, 1e-12)

    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(each) for each in tokens], batch_first=True)
    real = ids != 0
    states = normalised(
        weights["embeddings.word_embeddings.weight"][ids]
        + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        + weights["embeddings.token_type_embeddings.weight"][0],
        "embeddings",
    )
    layers = sum(name.endswith(".intermediate.dense.bias") for name in weights)
    for layer in (f"encoder.layer.{number}" for number in range(layers)):
        query, key, value = (
            dense(states, f"{layer}.attention.self.{part}")
            .unflatten(-1, (ATTENTION_HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        with torch.autocast("cpu", enabled=False):  # attention alone is slower in 16 bits
            attended = functional.scaled_dot_product_attention(
                query.float(), key.float(), value.float(), real[:, None, None]
            )
        mixed = dense(attended.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
        states = normalised(states + mixed, f"{layer}.attention.output")
        widened = functional.gelu(dense(states, f"{layer}.intermediate.dense"))
        states = normalised(states + dense(widened, f"{layer}.output.dense"), f"{layer}.output")
    return dense((states * real[..., None]).sum(1) / real.sum(1, keepdim=True), bert.HEAD)


def loss_of(logits: torch.Tensor, targets: Sequence[Target]) -> torch.Tensor:
    def column(name: str) -> torch.Tensor:
        return torch.tensor([getattr(each, name) for each in targets])

    lifted = logits[:, appraisal.GRADE_COLUMNS] + column("lift")[:, None]
    of_grades = functional.binary_cross_entropy_with_logits(
        lifted, column("grades"), reduction="none"
    ) @ torch.tensor(_WEIGHTS_OF_GRADES)
    of_kinds = functional.cross_entropy(
        logits[:, appraisal.KIND_COLUMNS], column("kind"), ignore_index=UNLABELLED, reduction="none"
    )
    of_types = functional.cross_entropy(
        logits[:, appraisal.TYPE_COLUMNS], column("types"), reduction="none"
    )
    of_choices = _WEIGHT_OF_KINDS * of_kinds + _WEIGHT_OF_TYPES * of_types
    return (of_grades * column("grade_weight") + of_choices * column("weight")).mean()
