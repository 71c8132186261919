"""A real llama.cpp server on loopback, with a SmolLM2 or SmolLM3 checkpoint at Q8_0. Benchmarks use it too.

python -m tests.models.llama_cpp PARAMETERS prints its address, and serves until its input ends.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

from engine.models.runtime.download import download
from engine.models.runtime.filenames import TEMPLATE, TOKENIZER, TOKENIZER_CONFIG
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.store import REVISIONS

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
"""For a base model, which has no template."""
PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "llama-bpe"}
"""llama.cpp's name for how each architecture's tokenizer splits text."""
SLOT_TOKENS = 1024


def checkpoint(resources, model):
    name = f"peers/{model.replace('/', '--')}"
    return Checkpoint(resources.built(name, lambda to: download(model, REVISIONS.get(model, "main"), to)))


def gguf_file(resources, model):
    name = f"peers/{model.replace('/', '--')}-q8_0"
    return (
        resources.built(name, lambda to: _convert(checkpoint(resources, model), to / "model.gguf"))
        / "model.gguf"
    )


def chat_template(folder):
    if (folder / TEMPLATE).exists():
        return (folder / TEMPLATE).read_text("utf-8")
    return json.loads((folder / TOKENIZER_CONFIG).read_bytes()).get("chat_template", CHATML)


@contextmanager
def serving(file, threads, slots=10, **parameters):
    """Yields the server's address. A parameter is one of llama.cpp's own, with `__` for a dot."""
    parameters = {
        "model__path": str(file),
        "n_parallel": slots,
        "n_ctx": slots * SLOT_TOKENS,
        "cpuparams__n_threads": threads,
        "cpuparams_batch__n_threads": threads,
    } | parameters
    command = [sys.executable, "-m", __name__, json.dumps(parameters)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as server:
        try:
            yield next(line.strip() for line in server.stdout if line.startswith("http://127.0.0.1"))
        finally:
            server.kill()


def _convert(source, path):
    import gguf

    config = source.config
    writer = gguf.GGUFWriter(path, config["model_type"])
    layers, heads, groups = (
        config[f"num_{n}"] for n in ("hidden_layers", "attention_heads", "key_value_heads")
    )
    writer.add_block_count(layers)
    writer.add_head_count(heads)
    writer.add_head_count_kv(groups)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, source)

    parts = [f"self_attn.{x}_proj" for x in "qkvo"] + [f"mlp.{x}_proj" for x in ("gate", "up", "down")]
    parts += ["input_layernorm", "post_attention_layernorm"]
    names = ["embed_tokens", "norm", *(f"layers.{layer}.{part}" for layer in range(layers) for part in parts)]
    renamed, q8 = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers), gguf.GGMLQuantizationType.Q8_0
    for name in names:
        tensor, target = source.tensor(f"model.{name}.weight"), f"{renamed.get_name(f'model.{name}')}.weight"
        if count := {"q_proj": heads, "k_proj": groups}.get(name[-6:]):  # llama.cpp rotates neighbours.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(target, tensor)
        else:
            writer.add_tensor(target, gguf.quants.quantize(tensor, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, source):
    from gguf import TokenType

    config, tokenizer = source.config, json.loads((source.folder / TOKENIZER).read_bytes())
    bpe = tokenizer["model"]
    tokens = {number: (spelling, TokenType.NORMAL) for spelling, number in bpe["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    spellings, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(spellings)
    writer.add_token_types(kinds)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in bpe["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template(source.folder))


def _serve(parameters):
    import xllamacpp

    params = xllamacpp.CommonParams()
    for path, value in parameters.items():
        *groups, name = path.split("__")
        if path == "speculative__types":
            value = [xllamacpp.common_speculative_type[f"COMMON_SPECULATIVE_TYPE_{each}"] for each in value]
        setattr(reduce(getattr, groups, params), name, value)
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
