"""The public corpora that `frostline corpus get` fetches into the cache."""

import hashlib
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine import work
from engine.corpus.labelled import LabelledText
from engine.errors import InputError, UnavailableError
from engine.resources import Resources

RETRY_SECONDS = 24 * 3600
"""How long `try_get` leaves a corpus alone after failing to fetch it."""

_TIMEOUT_SECONDS = 15
_GITENBERG = "https://raw.githubusercontent.com/GITenberg"


@dataclass(frozen=True, slots=True)
class RemoteFile:
    url: str
    sha256: str | None = None
    """None where none is known. Then TLS alone vouches for the file."""

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Entry:
    summary: str
    size: str
    terms: str
    downloads: tuple[RemoteFile, ...]


CATALOGUE = {
    "frost": Entry(
        "Robert Frost's first four books",
        "0.4 MB",
        "Robert Frost, from Project Gutenberg; public domain in the US",
        (
            RemoteFile(
                f"{_GITENBERG}/A-Boy-s-Will_3021/2a8f4da5151a21f07df4bccf7f5be0ab775359cc/3021.txt",
                "f33145b20a3de29c12940d9bc72220a3b342fea20442ab3d728173e0852a3763",
            ),
            RemoteFile(
                f"{_GITENBERG}/North-of-Boston_3026/8eef17955e4e994fe704f320fe61f431f34401a1/3026.txt",
                "d14596b0adb99b1e7f34ec235a7a7ffd355d9b987290137353edd9199deb07b1",
            ),
            RemoteFile(
                f"{_GITENBERG}/Mountain-Interval_29345/fbb8f106238cf6a73722fab9850bb3cf6954fbf7/29345.txt",
                "09d6ed815c3daff410da6f5b6ffb9e728315a340906cbdf031d8e3b64df472c1",
            ),
            RemoteFile(
                f"{_GITENBERG}/New-Hampshire-A-Poem-with-Notes-and-Grace-Notes_58611"
                "/27fcda2f0949bbbf1084a231c90ad30163a9a69e/58611-0.txt",
                "23b0f7e44f4202cfed67ef41ce12b9b188ed09dab1745c4162fd152f996a214d",
            ),
        ),
    ),
    "bbc": Entry(
        "BBC news articles in five sections",
        "3 MB",
        "Greene and Cunningham, 2006; text © BBC, for research",
        (RemoteFile("https://mlg.ucd.ie/files/datasets/bbc-fulltext.zip"),),
    ),
    "brown": Entry(
        "The Brown corpus of American English",
        "3 MB",
        "Francis and Kučera; non-commercial use",
        (
            RemoteFile(
                "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/brown.zip",
                "9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6",
            ),
        ),
    ),
    "swiftkey": Entry(
        "100 million words of blogs, news and tweets",
        "over 500 MB",
        "HC Corpora, by Hans Christensen; no licence stated",
        (RemoteFile("https://d396qusza40orc.cloudfront.net/dsscapstone/dataset/Coursera-SwiftKey.zip"),),
    ),
}


def folder(resources: Resources, name: str) -> Path:
    """Where the corpus's files lie once it is present."""
    if name not in CATALOGUE:
        raise InputError(f"There is no corpus “{name}”. Use one of: {', '.join(CATALOGUE)}.")
    return resources.settings.cache_dir / f"corpora/{name}"


def present(resources: Resources, name: str) -> bool:
    return folder(resources, name).is_dir()


def get(resources: Resources, name: str) -> Path:
    """Fetch a corpus, unless it is present and sound, and return its folder."""
    place = folder(resources, name).relative_to(resources.settings.cache_dir)
    return resources.built(str(place), partial(_fetch, name, resources.settings.corpora.mirror))


def warning(resources: Resources, name: str) -> str:
    """What to say before fetching a corpus that cannot be checked against a hash."""
    unchecked = any(download.sha256 is None for download in CATALOGUE[name].downloads)
    if not unchecked or resources.settings.corpora.mirror or present(resources, name):
        return ""
    return f"No checksum is known for {name}, so only HTTPS vouches for this download."


def try_get(resources: Resources, name: str) -> None:
    """Fetch a corpus if that can be done. A failure is remembered on disk, for every process."""
    source = zlib.crc32(str(resources.settings.corpora.mirror).encode())
    failed = folder(resources, name).with_name(f".{name}.failed-{source:x}")
    with suppress(OSError):
        if time.time() - failed.stat().st_mtime < RETRY_SECONDS:
            return
    try:
        get(resources, name)
    except UnavailableError:
        with suppress(OSError):
            failed.touch()


def identity(resources: Resources, name: str) -> str:
    """A hash of a present corpus's files."""
    return (get(resources, name) / "identity").read_text()


def documents(resources: Resources, name: str) -> Iterator[LabelledText]:
    """A present corpus's text, cleaned."""
    if not present(resources, name):
        raise missing(name)
    return _read(name, get(resources, name))


def missing(name: str) -> UnavailableError:
    return UnavailableError(f"The corpus “{name}” has not been fetched. Run `frostline corpus get {name}`.")


def _read(name: str, place: Path) -> Iterator[LabelledText]:
    from engine.corpus.layouts import LAYOUTS

    return LAYOUTS[name]([place / download.name for download in CATALOGUE[name].downloads])


def _fetch(name: str, mirror: str | None, draft: Path) -> None:
    from zipfile import BadZipFile

    hashes = [_download(download, mirror, draft / download.name) for download in CATALOGUE[name].downloads]
    try:
        if not sum(1 for _ in _read(name, draft)):
            raise ValueError("it holds none of the expected files")
    except (BadZipFile, EOFError, ValueError, zlib.error) as error:
        raise UnavailableError(
            f"What was fetched as “{name}” is not that corpus: {error}. Try again, or check `corpora.mirror`."
        ) from error
    (draft / "identity").write_text(hashlib.sha256("".join(hashes).encode()).hexdigest()[:16])


def _download(download: RemoteFile, mirror: str | None, target: Path) -> str:
    """Returns the file's hash. A mirror's files are its operator's choice, so no pinned hash applies."""
    label = f"Fetching {download.name}"
    work.report(label)
    try:
        if mirror and "://" not in mirror:
            shutil.copyfile(Path(mirror).expanduser() / download.name, target)
        else:
            _stream(f"{mirror.rstrip('/')}/{download.name}" if mirror else download.url, target, label)
    except OSError as error:
        source = "`corpora.mirror`" if mirror else download.url.split("/")[2]
        raise UnavailableError(
            f"Could not fetch {download.name} from {source}: {error.strerror or error}. "
            "Try again, or set `corpora.mirror` to a folder or address that holds the file."
        ) from error
    with target.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    if not mirror and download.sha256 not in (None, sha256):
        raise UnavailableError(f"{download.name} arrived damaged or altered. Try again.")
    return sha256


def _stream(url: str, target: Path, label: str) -> None:
    """Failures are `OSError`s that leave out the address, since a mirror's may hold a password."""
    import httpx

    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
            if not response.is_success:
                raise OSError(f"the server answered {response.status_code}")
            if url.startswith("https:") and any(
                hop.url.scheme != "https" for hop in (*response.history, response)
            ):
                raise OSError("the server redirected to plain HTTP")
            total = int(response.headers.get("content-length", 0)) or None
            with target.open("wb") as file:
                for chunk in response.iter_bytes(1 << 18):
                    file.write(chunk)
                    work.report(label, response.num_bytes_downloaded, total)
    except (httpx.HTTPError, httpx.InvalidURL):
        raise OSError("the connection failed") from None
