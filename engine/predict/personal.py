"""A writer's own phrases: noting what they write, and finding what they have written twice.

Requests arrive word by word or letter by letter, each with the whole text so far. The work here is to tell a
text that is still growing from a new one, so that each is counted once.

The caller stores two things: a small `PersonalDraft`, which changes with each word, and the archive of
earlier texts, which changes once for each text. The archive stays in memory, so the caller seldom reads it.
"""

import hashlib
import threading
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from cachetools import LRUCache

from engine.english import text
from engine.predict.caret import Caret
from engine.predict.prediction import MAX_PERSONAL
from engine.resources import Resources

MAX_ARCHIVES = 200
"""Kept in memory at once."""
MAX_WORDS = 12
"""In a learnt phrase."""
MAX_CHARACTERS = 40_000
PAGE = 5_000
"""A longer text is taken as pages of this many characters, and only the one being written is noted."""
CONTEXT = 4
START = "<start>"


@dataclass(frozen=True, slots=True)
class PersonalDraft:
    """The latest text, as `WritingHistory` holds it."""

    writing: str = ""
    last: str = ""
    live: bool = False
    archive: str = ""
    """The digest of the archive that goes with it; empty for an empty one."""


@dataclass(frozen=True, slots=True)
class Learnt:
    personal: list[str]
    """For `predict`."""
    draft: PersonalDraft
    archive: list[str] | None
    """The archive, if it has changed."""


def learn(
    resources: Resources,
    text: str,
    draft: PersonalDraft,
    *,
    session: str,
    archive: list[str] | None = None,
    partial: bool = False,
    note: bool = True,
    resumed: bool = False,
    live: bool = False,
    fresh: bool = False,
) -> Learnt | None:
    """Note `text`, unless `note` is false, and find the writer's own words for what follows it.

    Returns None if the draft's archive is not in memory: call again with `archive`. `WritingHistory.note`
    explains the last three arguments.
    """
    archives = resources.get(Archives)
    earlier = archives.get(session, draft.archive) if archive is None else archive
    if earlier is None:
        return None
    caret = Caret.at_end(text, partial)
    history = WritingHistory(
        [*earlier, draft.writing] if draft.writing else list(earlier), draft.last, draft.live
    )
    if note:
        history.note(caret, resumed=resumed, live=live, fresh=fresh)
    kept, writing = history.writings[:-1], "".join(history.writings[-1:])
    digest = draft.archive if archive is None and kept == earlier else _digest(kept)
    archives.keep(session, digest, kept)
    changed = None if digest == draft.archive else kept
    return Learnt(history.after(caret), PersonalDraft(writing, history.last, history.live, digest), changed)


class Archives:
    """The archives that were used last, by session."""

    def __init__(self, _: Resources) -> None:
        self._kept: LRUCache[str, tuple[str, list[str]]] = LRUCache(MAX_ARCHIVES)
        self._lock = threading.Lock()

    def get(self, session: str, digest: str) -> list[str] | None:
        with self._lock:
            kept_digest, archive = self._kept.get(session, ("", []))
        return archive if kept_digest == digest else None

    def keep(self, session: str, digest: str, archive: list[str]) -> None:
        with self._lock:
            self._kept[session] = digest, archive

    def forget(self, session: str) -> None:
        with self._lock:
            self._kept.pop(session, None)


@dataclass(slots=True)
class WritingHistory:
    """One user's past texts, searched for the phrases that they repeat."""

    writings: list[str] = field(default_factory=list)
    """Oldest first, each as its tokens with a space after every one."""
    last: str = ""
    """The latest request's text, in the same form."""
    live: bool = False
    """Whether that request was sent while its writer typed."""

    def note(self, caret: Caret, *, resumed: bool = False, live: bool = False, fresh: bool = False) -> None:
        """Record the words before the caret.

        Args:
            resumed: The text is known to be an earlier one, with words added or taken back.
            live: The request was sent while its writer typed, so it may be any small edit of the last.
            fresh: Unless resumed or live, the text is a new one even if it begins with the last.
        """
        latest = written = _tokens(caret.before[len(caret.before) // PAGE * PAGE :])
        if resumed:
            if earlier := self._resumed(written):
                del self.writings[-1 - self.writings[::-1].index(earlier)]
        elif self.writings and self._goes_on(written, live, fresh):
            # Deleted words stay until others take their place.
            earlier = self.writings.pop()
            written = earlier if earlier.startswith(written) else written
        if written:
            self.writings.append(written)
        self.last, self.live = latest, live
        while sum(map(len, self.writings)) > MAX_CHARACTERS:
            del self.writings[0]

    def after(self, caret: Caret) -> list[str]:
        """The words written twice or more after the longest run of words that ends at the caret.

        Each goes on for as long as the words after it were written twice too.
        """
        written = "".join(f" {START} {writing}" for writing in self.writings)
        folded = _fold(written)

        def followers(context: list[str], prefix: str = "") -> list[str]:
            return _followers(written, folded, _fold(" ".join(["", *context, ""])), prefix)

        def phrase(context: list[str], word: str) -> str:
            words = [word]
            while len(words) < MAX_WORDS and (found := followers([*context, *words])):
                words.append(found[0])
            return " ".join(words)

        before = [START, *_tokens(caret.before[-200:]).split()]
        shortest = 0 if len(caret.typed) > 1 else 1
        for length in range(min(CONTEXT, len(before)), shortest - 1, -1):
            context = before[len(before) - length :]
            if found := followers(context, caret.prefix):
                # One word says little about the next, so it earns one place only, and no phrase.
                return [phrase(context, word) for word in found[:MAX_PERSONAL]] if length > 1 else found[:1]
        return []

    def _resumed(self, written: str) -> str | None:
        """The latest writing that is one tap or undo away, or else the latest that this one adds to."""
        if written == self.last:
            return written if written in self.writings else None
        related = [
            old for old in reversed(self.writings) if written.startswith(old) or old.startswith(written)
        ]
        one_step = (old for old in related if abs(old.count(" ") - written.count(" ")) == 1)
        return next(one_step, None) or next(iter(related), None)

    def _goes_on(self, written: str, live: bool, fresh: bool) -> bool:
        old, new = self.last.split(), written.split()
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
        if live or self.live:
            return bool(old) and len(old) - kept <= max(1, kept)
        return not fresh and 0 < kept == len(old) < len(new)


def _digest(archive: list[str]) -> str:
    return hashlib.sha256("\n".join(archive).encode(errors="replace")).hexdigest()[:16] if archive else ""


def _tokens(written: str) -> str:
    return "".join(f"{form} " for form in text.forms(written))


def _fold(written: str) -> str:
    """Lower case, of the same length."""
    return written.replace("İ", "i").lower()


def _followers(written: str, folded: str, phrase: str, prefix: str) -> list[str]:
    """The words that follow `phrase` twice or more, as last spelt: the commonest first, then the latest."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    end = len(folded)
    while (found := folded.rfind(phrase + prefix, 0, end)) >= 0:
        start, end = found + len(phrase), found + len(phrase + prefix) - 1
        word = written[start : folded.find(" ", start)]
        counts[_fold(word)] += 1
        spellings.setdefault(_fold(word), word)
    return [spellings[word] for word, count in counts.most_common() if count > 1 and text.is_word(word)]
