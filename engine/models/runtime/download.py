"""Fetching a model's files from Hugging Face. A download that was cut short goes on where it stopped."""

import errno
import hashlib
import logging
import os
from pathlib import Path
from typing import Any

from engine import work
from engine.errors import CancelledError, UnavailableError
from engine.models.runtime.filenames import (
    CONFIG,
    INDEX,
    TEMPLATE,
    TOKENIZER,
    TOKENIZER_CONFIG,
    WEIGHTS,
    weight_files,
)

REMEDY = (
    "Or, under `models` in config.yaml, name a folder that holds the model's "
    f"{CONFIG}, {TOKENIZER} and {WEIGHTS}, or `none` to work without it."
)
SHA256_DIGITS = 64
"""The hub's ETag for a large file is its SHA-256."""


def download(name: str, revision: str, folder: Path) -> None:
    """Fill `folder` with the model's files, reporting progress. What it holds already is not fetched."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub.errors import HfHubHTTPError

    log = logging.getLogger("huggingface_hub")
    log.handlers.clear()
    log.setLevel(logging.ERROR)

    def fetch(file: str, optional: bool = False) -> bool:
        try:
            _fetch(name, revision, folder / file)
        except CancelledError:
            raise
        except Exception as error:  # Its transports raise HTTP, OS and runtime errors of no common base.
            if optional and isinstance(error, HfHubHTTPError) and error.response.status_code in (403, 404):
                return False
            raise UnavailableError(f"Could not download {name}: {_explain(error, file)} {REMEDY}") from error
        return True

    fetch(CONFIG)
    fetch(TOKENIZER)
    for file in (TEMPLATE, TOKENIZER_CONFIG, INDEX):
        fetch(file, optional=True)
    for file in weight_files(folder):
        fetch(file)


def _fetch(name: str, revision: str, path: Path) -> None:
    """`hf_hub_download` would discard a partial file, so this keeps one, named for its content."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    if path.exists():
        return
    url = hf_hub_url(name, path.name, revision=revision)
    found = get_hf_file_metadata(url)
    etag = "".join(filter(str.isalnum, found.etag or ""))
    partial = path.with_name(f"{path.name}.{etag}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("a+b") as file:
        http_get(
            url,
            file,
            resume_size=file.tell(),
            headers=build_hf_headers(),
            expected_size=found.size,
            tqdm_class=_progress_bar(f"Downloading {name}"),
        )
        file.seek(0)
        if len(etag) == SHA256_DIGITS and hashlib.file_digest(file, "sha256").hexdigest() != etag:
            partial.unlink()
            raise UnavailableError(f"{path.name} arrived damaged. Try again.")
    partial.replace(path)


def _progress_bar(label: str) -> Any:
    """A tqdm class that draws nothing and tells the request instead."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]  # Generic in its stubs only.
        def __init__(self, **options: Any) -> None:
            options["disable"] = True
            super().__init__(**options)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            work.report(label, self.n, self.total)

    return Bar


def _explain(error: BaseException, file: str) -> str:
    """The cause and its remedy. The library wraps the telling error in general ones."""
    from huggingface_hub import errors

    causes = [error]
    while cause := causes[-1].__cause__:
        causes.append(cause)
    for cause in causes:
        if isinstance(cause, UnavailableError):
            return str(cause)
        if isinstance(cause, errors.GatedRepoError):
            return "it is gated. Accept its terms on its page, and set HF_TOKEN to your token."
        if isinstance(cause, errors.HFValidationError):
            return "that is neither a folder nor a name like `owner/model`. Check its spelling."
        if isinstance(cause, errors.OfflineModeIsEnabled):
            return "HF_HUB_OFFLINE is set. Unset it for one run."
        if isinstance(cause, errors.HfHubHTTPError):
            status = cause.response.status_code
            if status in (401, 403, 404):
                return f"the hub has no {file} for it that is open to you (HTTP {status}). Check its name."
            return f"the hub answered HTTP {status}. Try again later."
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}. Check that `cache_dir` is writable and has free space."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Free some space, or move `cache_dir`."
    return f"the hub could not be reached ({causes[-1]}). Check the connection or proxy and try again."
