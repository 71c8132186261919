"""Converted models in the cache. Once one is there, using it needs neither the network nor its source."""

import glob
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UnavailableError
from engine.models.runtime.filenames import CONFIG, TOKENIZER, weight_files
from engine.resources import Resources

if TYPE_CHECKING:
    from engine.models.runtime.onnx.checkpoint import Checkpoint

REVISIONS = {
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "HuggingFaceTB/SmolLM2-360M": "f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
    "HuggingFaceTB/SmolLM2-1.7B": "effd688a12921b4cc83e3312b6feb579f70f9c71",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "cross-encoder/nli-MiniLM2-L6-H768": "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    "distilbert/distilroberta-base": "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}

DOWNLOADS = "downloads"
"""The cache's folder for checkpoints that are being fetched or converted."""

Convert = Callable[["Checkpoint", Path], None]


def converted(resources: Resources, model: str, recipe: str, convert: Convert) -> Path:
    """The folder that `convert` fills from `model`, with the model's config and tokenizer beside its work.

    Args:
        model: A folder, or a name on Hugging Face with an optional `@revision`.
        recipe: Names what `convert` writes. Change it whenever that changes.
    """
    name = f"models/{identity(model)}-{recipe}"

    def build(folder: Path) -> None:
        if source := _local(model):
            _convert(model, source, folder, convert)
            return
        from engine.models.runtime.download import download

        source = resources.settings.cache_dir / DOWNLOADS / Path(name).name
        download(*_on_hub(model), source)
        try:
            _convert(model, source, folder, convert)
        except UnavailableError:
            shutil.rmtree(source)
            raise
        shutil.rmtree(source)

    return resources.built(name, build)


def is_converted(resources: Resources, model: str, recipe: str = "*") -> bool:
    """Whether the cache holds `model`, by default by any recipe. Nothing is fetched."""
    return any((resources.settings.cache_dir / "models").glob(f"{glob.escape(identity(model))}-{recipe}"))


def _local(model: str) -> Path | None:
    path = Path(model).expanduser()
    return path.resolve() if path.is_dir() or path.is_absolute() or model.startswith(".") else None


def _on_hub(model: str) -> tuple[str, str]:
    repository, _, revision = model.partition("@")
    return repository, revision or REVISIONS.get(repository, "main")


def identity(model: str) -> str:
    """Names a model's very weights."""
    if source := _local(model):
        return f"{source.name}-{_fingerprint(source)}"
    repository, revision = _on_hub(model)
    return f"{repository}-{revision[:12]}".replace("/", "--")


def _fingerprint(source: Path) -> str:
    files = CONFIG, TOKENIZER, *weight_files(source)
    if missing := [file for file in files if not (source / file).is_file()]:
        raise UnavailableError(
            f"The model folder {source} lacks {', '.join(missing)}. "
            "Put the model's files there, or correct `models` in config.yaml."
        )
    stats = [(stat.st_size, stat.st_mtime_ns) for stat in ((source / file).stat() for file in files)]
    return hashlib.sha256(repr(stats).encode()).hexdigest()[:12]


def _convert(model: str, source: Path, folder: Path, convert: Convert) -> None:
    from safetensors import SafetensorError

    from engine.models.runtime.onnx.checkpoint import Checkpoint
    from engine.models.runtime.tokenizer import copy_tokenizer

    try:
        convert(Checkpoint(source), folder)
        copy_tokenizer(source, folder)
    except (SafetensorError, KeyError, ValueError) as error:
        raise UnavailableError(
            f"Could not convert {model}, which is damaged or of the wrong kind: {error}. "
            "Fetch it again, or name another under `models` in config.yaml."
        ) from error
    shutil.copyfile(source / CONFIG, folder / CONFIG)
