"""A small random Llama saved as a checkpoint, and the textbook forward pass to check ours against."""

import json

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

CONFIG = {
    "model_type": "llama",
    "hidden_size": 96,
    "intermediate_size": 160,
    "num_hidden_layers": 2,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10000,
    "bos_token_id": 0,
    "vocab_size": 50,
}


def save(folder, shards=1, **changes):
    random = np.random.default_rng(0)
    shapes = {"model.embed_tokens": (50, 96), "model.norm": (96,)}
    for layer in range(2):
        parts = {
            "input_layernorm": (96,),
            "post_attention_layernorm": (96,),
            "self_attn.q_proj": (96, 96),
            "self_attn.k_proj": (32, 96),
            "self_attn.v_proj": (32, 96),
            "self_attn.o_proj": (96, 96),
            "mlp.gate_proj": (160, 96),
            "mlp.up_proj": (160, 96),
            "mlp.down_proj": (96, 160),
        }
        shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in parts.items()}
    tensors = {
        f"{name}.weight": random.normal(len(shape) == 1, 0.13, shape).astype(ml_dtypes.bfloat16)
        for name, shape in shapes.items()
    }
    folder.mkdir()
    files = {name: f"model-{at % shards}.safetensors" for at, name in enumerate(tensors)}
    if shards == 1:
        save_file(tensors, folder / "model.safetensors")
    else:
        (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
        for file in set(files.values()):
            save_file({name: tensors[name] for name in files if files[name] == file}, folder / file)
    (folder / "config.json").write_text(json.dumps(CONFIG | changes))
    Tokenizer(models.BPE({"a": 0, "b": 1}, [])).save(str(folder / "tokenizer.json"))
    return folder


def exact_log_probs(checkpoint, tokens):
    """The next-token distribution after each of `tokens`, in full precision."""
    config, count = checkpoint.config, len(tokens)
    heads, groups = config["num_attention_heads"], config["num_key_value_heads"]
    half = config["hidden_size"] // heads // 2
    theta = config.get("rope_parameters", config)["rope_theta"]
    has_rope = config.get("no_rope_layers") or [1] * config["num_hidden_layers"]

    def weight(name):
        return checkpoint.tensor(f"model.{name}.weight")

    def normed(x, name):
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + config["rms_norm_eps"]) * weight(name)

    def turned(x):
        return x * np.tile(np.cos(angles), 2) + np.dstack([-x[..., half:], x[..., :half]]) * np.tile(
            np.sin(angles), 2
        )

    def log_softmax(x):
        x = x - x.max(-1, keepdims=True)
        return x - np.log(np.exp(x).sum(-1, keepdims=True))

    x = weight("embed_tokens")[tokens]
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        angles = has_rope[number] * np.arange(count)[:, None] * theta ** (-np.arange(half) / half)
        y = normed(x, f"{layer}.input_layernorm")
        q, k, v = (
            (y @ weight(f"{layer}.self_attn.{name}_proj").T).reshape(count, -1, 2 * half).swapaxes(0, 1)
            for name in "qkv"
        )
        k, v = (part.repeat(heads // groups, axis=0) for part in (k, v))
        scores = turned(q) @ turned(k).swapaxes(1, 2) / np.sqrt(2 * half) + np.triu(
            np.full((count, count), -1e9), 1
        )
        y = (np.exp(log_softmax(scores)) @ v).swapaxes(0, 1).reshape(count, -1)
        x = x + y @ weight(f"{layer}.self_attn.o_proj").T
        y = normed(x, f"{layer}.post_attention_layernorm")
        gate, up = (y @ weight(f"{layer}.mlp.{name}_proj").T for name in ("gate", "up"))
        x = x + (gate / (1 + np.exp(-gate)) * up) @ weight(f"{layer}.mlp.down_proj").T
    return log_softmax(normed(x, "norm") @ weight("embed_tokens").T)
