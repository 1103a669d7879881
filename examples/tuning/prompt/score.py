"""Has flan-t5-small file headlines under their sections, with the prompt in prompt.txt."""

import hashlib
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODEL = "google/flan-t5-small"
SECTIONS = ("security", "ai", "gadgets", "world")


def ask(questions: list[str]) -> list[str]:
    import torch  # These take seconds to load, and a remembered answer needs neither.
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(1)  # so that sums are made in one order, and the answers repeat
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    first_tokens = [tokenizer(word).input_ids[0] for word in ("security", "AI", "gadget", "world")]
    start = torch.full((len(questions), 1), model.config.decoder_start_token_id)
    with torch.inference_mode():
        given = tokenizer(questions, return_tensors="pt", padding=True)
        logits = model(**given, decoder_input_ids=start).logits
    return [SECTIONS[best] for best in logits[:, 0, first_tokens].argmax(dim=1)]


def answers_to(questions: list[str]) -> list[str]:
    """The tuner measures a version several times, and the model need only answer once."""
    cache = Path(os.environ.get("SIGNALFORGE_TUNE_CACHE") or tempfile.mkdtemp())
    file = cache / hashlib.sha256(json.dumps(questions).encode()).hexdigest()
    if not file.exists():
        file.write_text(json.dumps(ask(questions)))
    return json.loads(file.read_text())


prompt = Path("prompt.txt").read_text("utf-8")
cases = [line.split("\t") for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
answers = answers_to([prompt.replace("{headline}", headline) for _, headline in cases])

marks, mistakes = {}, Counter()
for (section, headline), answer in zip(cases, answers, strict=True):
    marks[f"[{section}] {headline}"] = int(answer == section)
    mistakes[f"{section} filed under {answer}"] += answer != section
if file := os.environ.get("SIGNALFORGE_TUNE_CASES"):
    Path(file).write_text("".join(f"{name} {mark}\n" for name, mark in marks.items()), "utf-8")
for mistake, count in (+mistakes).most_common():
    print(f"{count} of {mistake}")
print(f"accuracy: {sum(marks.values()) / len(marks):.4f}")
