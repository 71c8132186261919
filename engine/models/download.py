"""Fetching a model's files from Hugging Face."""

import contextvars
import errno
import logging
import os
from pathlib import Path
from typing import Any

from engine import work
from engine.errors import CancelledError, UnavailableError
from engine.models.filenames import FILES

REMEDY = (
    "Or, under `models` in config.yaml, name a folder that holds the model's "
    f"{', '.join(FILES)}, or `none` to work without it."
)


def download(name: str, revision: str, folder: Path) -> None:
    """Fill `folder` with the model's files, reporting progress."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    log = logging.getLogger("huggingface_hub")
    log.handlers.clear()
    log.setLevel(logging.ERROR)
    bar = _progress_bar(f"Downloading {name}")
    for file in FILES:
        try:
            # Asking first fails at once if the hub is out of reach, where the download would keep retrying.
            get_hf_file_metadata(hf_hub_url(name, file, revision=revision))
            hf_hub_download(name, file, revision=revision, local_dir=folder, tqdm_class=bar)
        except CancelledError:
            raise
        except Exception as error:  # Its transports raise HTTP, OS and runtime errors of no common base.
            raise UnavailableError(f"Could not download {name}: {_explain(error, file)} {REMEDY}") from error


def _progress_bar(label: str) -> Any:
    """A tqdm class that draws nothing and tells the request instead, from whichever thread it is updated."""
    from tqdm import tqdm

    request = contextvars.copy_context()

    class Bar(tqdm):  # type: ignore[type-arg]  # Generic in its stubs only.
        def __init__(self, **options: Any) -> None:
            options["disable"] = True
            super().__init__(**options)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            request.copy().run(work.report, label, self.n, self.total)

    return Bar


def _explain(error: BaseException, file: str) -> str:
    """The cause and its remedy. The library wraps the telling error in general ones."""
    from huggingface_hub import errors

    causes = [error]
    while cause := causes[-1].__cause__:
        causes.append(cause)
    for cause in causes:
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
