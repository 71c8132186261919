"""A style's file, opened: its n-gram model and its text."""

import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.errors import UnavailableError
from engine.ngram import Model
from engine.ngram.archive import Archive, DamagedArchiveError, NewerFormatError
from engine.ngram.model import WHOLE
from engine.resources import Memo

T = TypeVar("T")


def open_archive(path: Path) -> Archive:
    try:
        return Archive.open(path)
    except DamagedArchiveError as error:
        raise UnavailableError(
            f"The style “{path.stem}” is damaged or incomplete. Train it again, or restore it from a backup."
        ) from error
    except NewerFormatError as error:
        raise UnavailableError(
            f"The style “{path.stem}” was made by a newer Frostline. Upgrade, or train it again."
        ) from error
    except OSError as error:
        raise UnavailableError(f"Could not open the style “{path.stem}”: {error.strerror}.") from error


class OpenStyle(Memo):
    def __init__(
        self,
        name: str,
        archive: Archive,
        part: str = WHOLE,
        *,
        trained: bool = False,
        owner: str | None = None,
        starter: bool = False,
        note: str = "",
    ) -> None:
        super().__init__()
        self.name = name
        self.trained = trained
        """Whether it was made by `train`, and is not built in."""
        self.owner = owner
        """Whose it is, if it is private."""
        self.starter = starter
        """Whether a starter text stands in for its corpus."""
        self.note = note
        """What the user should be told with any answer in this style."""
        self.identity: str = "-".join(filter(None, [archive.facts["identity"], part]))
        """Changes whenever the content does."""
        self.model = Model(archive, part)
        self.min_count: int = archive.facts["min_count"]
        sizes = {label: size for label, size in archive.facts["bytes"].items() if part in (WHOLE, label)}
        self.size: int = sum(sizes.values())
        """The bytes of text that it was trained on."""
        self._texts = [archive[f"{label}/text"] for label in sizes]

    def text(self) -> str:
        """Its text as written, or the start of a very long one."""
        return "".join(str(text.data, "utf-8") for text in self._texts)

    def passages(self, count: int, words: int) -> list[str]:
        """Up to `count` stretches of the text, each from a line's start and about `words` words long."""
        text = np.concatenate(self._texts) if len(self._texts) > 1 else self._texts[0]
        ends = text == ord("\n")
        starts = np.flatnonzero(~ends & np.roll(ends, 1))
        chosen = random.Random(0).sample(range(len(starts)), min(count, len(starts)))
        windows = (text[start : start + 40 * words].tobytes() for start in starts[chosen])
        return [_opening(window.decode(errors="ignore"), words) for window in windows]

    def derived(self, build: Callable[["OpenStyle"], T]) -> T:
        """What `build` makes of this style: made once, and dropped with it when it is retrained or erased."""
        return self.get(build)


def _opening(text: str, words: int) -> str:
    """Whole lines up to about `words` words; a line that runs far past that is cut after a word."""
    ends = [word.end() for word in re.finditer(r"\S+", text)]
    if len(ends) <= words:
        return text.strip()
    limit = ends[min(len(ends) - 1, words * 3 // 2)]
    line_end = text.find("\n", ends[words - 1], limit + 1)
    return text[: limit if line_end < 0 else line_end].strip()
