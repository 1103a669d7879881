"""Trains the linear models: the bridge between two embedders, and the linear appraisers."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from signalforge_curator.understanding import appraisal
from signalforge_curator.understanding.appraisers import TERM_SLOTS, LinearAppraiser
from signalforge_curator.understanding.encoder import Vector
from signalforge_curator.understanding.models import Bridge
from signalforge_curator.understanding.profiles import Profile
from signalforge_lab.training import fine_tuning
from signalforge_lab.training.targets import Target

Example = tuple[Profile, Target]

_RIDGE = 3.0
_EPOCHS = 6
_BATCH = 512
_RATES = {"by_meaning": 0.05, "by_term": 0.025, "bias": 0.03, "bias_without_meaning": 0.03}
_WITHOUT_MEANING = 0.1  # of examples, so that it also works when the embedder cannot be had
_REPEATS_OF_A_FOREIGN_ITEM = 3
_SAY_OF_ENGLISH = 0.3  # there is so much of it that it would drown what foreign items teach


def bridge_matrix(multilingual: Vector, english: Vector) -> Vector:
    """Least squares from both models' embeddings of the same English texts, a row a text."""
    damped = multilingual.T @ multilingual + _RIDGE * np.eye(multilingual.shape[1])
    return np.linalg.solve(damped, multilingual.T @ english).astype(np.float32)


def save_bridge(bridge: Bridge, file: Path) -> None:
    names = [each.model_dump_json() for each in (bridge.multilingual, bridge.english)]
    np.savez_compressed(file, matrix=bridge.matrix.astype(np.float16), embedders=np.array(names))


def save_appraiser(appraiser: LinearAppraiser, file: Path) -> None:
    np.savez_compressed(file, **{k: each.astype(np.float16) for k, each in vars(appraiser).items()})


def english_appraiser(examples: Sequence[Example]) -> LinearAppraiser:
    return _appraiser([each for each in examples if each[0].english])


def foreign_appraiser(examples: Sequence[Example]) -> LinearAppraiser:
    """English items teach it through their embeddings alone, since it will never see their words."""
    foreign = [each for each in examples if not each[0].english]
    wordless = [
        (dataclasses.replace(profile, phrases=profile.phrases[:0]), target.weighed(_SAY_OF_ENGLISH))
        for profile, target in examples
        if profile.english
    ]
    return _appraiser([*wordless, *foreign * _REPEATS_OF_A_FOREIGN_ITEM])


def _appraiser(examples: Sequence[Example]) -> LinearAppraiser:
    embeddings = torch.tensor(np.array([profile.embedding for profile, _ in examples]))
    outputs = len(appraisal.COLUMNS)
    shapes = ((embeddings.shape[1], outputs), (TERM_SLOTS, outputs), (outputs,), (outputs,))
    weights = {k: torch.zeros(s, requires_grad=True) for k, s in zip(_RATES, shapes, strict=True)}
    optimiser = torch.optim.Adam(
        [{"params": [weights[k]], "lr": r} for k, r in _RATES.items()], fused=True
    )
    chance = np.random.default_rng(0)
    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in np.array_split(chance.permutation(len(examples)), len(examples) // _BATCH)
    ]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        profiles, targets = zip(*(examples[at] for at in batch), strict=True)
        blind = [len(each.phrases) > 0 and chance.random() < _WITHOUT_MEANING for each in profiles]
        logits = _of_terms(profiles, weights["by_term"]) + torch.where(
            torch.tensor(blind)[:, None],
            weights["bias_without_meaning"],
            embeddings[batch] @ weights["by_meaning"] + weights["bias"],
        )
        fine_tuning.loss_of(logits, targets).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return LinearAppraiser(**{name: each.detach().numpy() for name, each in weights.items()})


def _of_terms(profiles: Sequence[Profile], by_term: torch.Tensor) -> torch.Tensor:
    terms = [each.phrases for each in profiles]
    sizes = np.array([len(each) for each in terms])
    slots = torch.tensor(np.concatenate(terms) % TERM_SLOTS, dtype=torch.long)
    sums = torch.nn.functional.embedding_bag(
        slots, by_term, torch.tensor(np.cumsum(sizes) - sizes), mode="sum"
    )
    return sums / torch.tensor(np.sqrt(np.maximum(sizes, 1)), dtype=torch.float32)[:, None]
