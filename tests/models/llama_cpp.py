"""A real llama.cpp server on loopback, with a SmolLM2 checkpoint at Q8_0. The benchmark uses it too.

python -m tests.models.llama_cpp FILE THREADS prints its address, and serves until its input ends.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from engine.models.runtime.download import download
from engine.models.runtime.filenames import TOKENIZER
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.store import REVISIONS

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)


def checkpoint(resources, model):
    name = f"peers/{model.replace('/', '--')}"
    return Checkpoint(resources.built(name, lambda to: download(model, REVISIONS.get(model, "main"), to)))


def gguf_file(resources, model):
    name = f"peers/{model.replace('/', '--')}-q8_0"
    return (
        resources.built(name, lambda to: _convert(checkpoint(resources, model), to / "model.gguf"))
        / "model.gguf"
    )


@contextmanager
def serving(file, threads):
    """Yields the server's address."""
    command = [sys.executable, "-m", __name__, file, str(threads)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as server:
        try:
            yield next(line.strip() for line in server.stdout if line.startswith("http://127.0.0.1"))
        finally:
            server.kill()


def _convert(source, path):
    import gguf

    config, writer = source.config, gguf.GGUFWriter(path, "llama")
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

    bpe = json.loads((source.folder / TOKENIZER).read_bytes())["model"]
    tokens = sorted(bpe["vocab"], key=bpe["vocab"].get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if t.startswith("<|") else "NORMAL"] for t in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in bpe["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(CHATML)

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


if __name__ == "__main__":
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = sys.argv[1], 10 * 1024, 10
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(sys.argv[2])
    llama = xllamacpp.Server(params)
    print(llama.listening_address, flush=True)
    sys.stdin.read()
