"""The files of a model, as Hugging Face names them."""

import json
from pathlib import Path

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
INDEX = "model.safetensors.index.json"
"""Stands in for `WEIGHTS` in a sharded checkpoint, and names the shards."""
TEMPLATE, TOKENIZER_CONFIG = "chat_template.jinja", "tokenizer_config.json"
"""Either may hold a chat template. A base model has none."""


def weight_files(folder: Path) -> list[str]:
    if (folder / WEIGHTS).exists() or not (folder / INDEX).exists():
        return [WEIGHTS]
    shards = json.loads((folder / INDEX).read_bytes())["weight_map"].values()
    return sorted({Path(shard).name for shard in shards})
