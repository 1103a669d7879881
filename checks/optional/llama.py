"""A short day against llama.cpp and a tiny model: `make check-llama`. It needs over 1 GB of disk.

The model's answers are poor. What is checked is that they do no harm.
"""

import json
import subprocess
from pathlib import Path

import gguf
import httpx
import numpy as np
import pytest
from huggingface_hub import snapshot_download

from checks.test_installing import free_port
from signalforge.servers import downloads
from signalforge_agent.model import Model
from signalforge_agent.spending import Tally
from signalforge_agent.turns import Prompt, Question, Result, Results, Tool
from signalforge_lab.stand_ins import news
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.folders import cache_dir
from tests.cli.test_running import wait_for
from tests.support.pipeline import WORDS_ONLY

# The model's own template drops tools, and it calls one only after it has seen that done.
TEMPLATE = """\
{%- macro turn(role, text) %}<|im_start|>{{ role }}
{{ text }}<|im_end|>
{% endmacro %}
{%- macro use(name, given) %}<tool_call>{"name": "{{ name }}", "arguments": {{ given }}}</tool_call>\
{% endmacro %}
{%- if tools %}{{ turn("system", "Reply only with a call of one of these: " ~ (tools | tojson)) }}\
{{ turn("user", "Begin.") }}{{ turn("assistant", use(tools[0].function.name, "{}")) }}{% endif %}
{%- for message in messages %}{% if message.tool_calls %}{% set called = message.tool_calls[0].function %}\
{{ turn(message.role, use(called.name, called.arguments | tojson)) }}\
{% else %}{{ turn(message.role, message.content or "") }}{% endif %}{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def tensors(file):
    """A safetensors file's bfloat16 arrays, as float32."""
    content = file.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    for name, entry in json.loads(content[8:start]).items():
        if "shape" in entry:
            first, last = (start + offset for offset in entry["data_offsets"])
            halves = np.frombuffer(content[first:last], np.uint16).astype(np.uint32)
            yield name, (halves << 16).view(np.float32).reshape(entry["shape"])


def convert(folder, target):
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    for field, key in {
        "context_length": "max_position_embeddings",
        "embedding_length": "hidden_size",
        "block_count": "num_hidden_layers",
        "feed_forward_length": "intermediate_size",
        "head_count": "num_attention_heads",
        "head_count_kv": "num_key_value_heads",
        "rope_freq_base": "rope_theta",
        "layer_norm_rms_eps": "rms_norm_eps",
    }.items():
        getattr(writer, f"add_{field}")(config[key])
    tokens, kinds = zip(*((t, kind) for t, _, kind in vocabulary(folder)), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, array in tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves each head's two halves
            array = array[np.arange(len(array)).reshape(count, 2, -1).transpose(0, 2, 1).ravel()]
        kind = gguf.GGMLQuantizationType["Q8_0" if array.ndim == 2 else "F32"]
        name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(name, gguf.quantize(array, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def vocabulary(folder):
    described = json.loads((folder / "tokenizer.json").read_text())
    added = {each["id"] for each in described["added_tokens"]}
    for token, number in sorted(described["model"]["vocab"].items(), key=lambda pair: pair[1]):
        yield token, number, gguf.TokenType.CONTROL if number in added else gguf.TokenType.NORMAL


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("llama")
    prefix = cache_dir() / "tools" / "llama"
    downloads.install_from_conda_forge(["llama.cpp ==9222 cpu*"], prefix, title="llama.cpp")
    folder = snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"],
        cache_dir=cache_dir() / "models",
    )
    convert(Path(folder), tmp_path / "model.gguf")
    port = free_port()
    command = [prefix / "bin/llama-server", "--model", tmp_path / "model.gguf", "--offline"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192", "--parallel", "1"]
    command += ["--threads", "1", "--temp", "0", "--jinja", "--chat-template", TEMPLATE]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            client = httpx.Client(transport=httpx.HTTPTransport(retries=8))
            wait_for(lambda: client.get(f"http://127.0.0.1:{port}/health").is_success)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_a_streamed_tool_call_is_read_and_can_be_answered(llama, provider):
    """This model makes a call only if it is given one to copy."""
    settings = ModelSettings(model="smol", provider=provider, base_url=llama, max_tokens=64)
    tools = [Tool("report_ready", "Report.", {"type": "object", "properties": {}})]
    example = '<tool_call>{"name": "report_ready", "arguments": {}}</tool_call>'
    turns, tally = [Prompt(f"Repeat: {example}")], Tally()
    async with Model(settings) as model:
        answer = await model.call(Question("Repeat exactly.", tools, turns), tally)
        assert (answer.calls[0].name, answer.calls[0].arguments) == ("report_ready", {})
        results = Results(tuple(Result(call.id, "Noted.") for call in answer.calls))
        await model.call(Question("Repeat exactly.", tools, [*turns, answer, results]), tally)
    assert 0 < tally.calls[0].sent < tally.calls[1].sent


@pytest.mark.timeout(3600)
def test_a_poor_model_leaves_a_consistent_ledger_and_a_valid_brief(llama, home):
    model = f'model = "smol"\nprovider = "openai"\nbase_url = "{llama}"\ncontext_tokens = 8192'
    home.configure(f"{WORDS_ONLY}[[models]]\n{model}\nmax_tokens = 64\ntimeout_seconds = 900")
    print(home.output("replay", home.write_lines("day.jsonl", news.days(1, 3)), "--lineage", "day"))
    decisions, (brief,) = home.export("decisions", "day"), home.export("briefs", "day")
    print(brief["degraded"])
    placed = sorted(each["item_id"] for each in decisions if each["story_id"])
    assert len(decisions) == 3 and brief["stories"]
    assert placed == sorted(each["item_id"] for each in home.export("ledger", "day"))
    spend = json.loads(home.output("status", "--json", "--lineage", "day"))["spend"]
    print(spend)
    assert {each["stage"] for each in spend if each["output_tokens"]} == {"curator", "editor"}
    assert "server" not in str(brief["degraded"]) and "HTTP" not in str(brief["degraded"])
