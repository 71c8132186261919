"""The steps in order: repair, spaces, sentences; and a file's way through them."""

import unicodedata
from dataclasses import replace
from typing import get_args

from engine import work
from engine.documents.edits import Change, apply, touches
from engine.documents.formats.subtitles import is_subtitles
from engine.documents.reflow import needs_reflow, reflowed
from engine.errors import InputError
from engine.files import File
from engine.resources import Resources
from engine.segment.hashtags import as_hashtags
from engine.segment.lexicon import alphabet
from engine.segment.lexicon.vocabulary import open_vocabulary
from engine.segment.repair import close_plain_spaces, close_spaces, has_stray_spaces
from engine.segment.result import Segmentation
from engine.segment.sentences.restore import lacks_sentences, restore_sentences
from engine.segment.spaces.restore import restore_spaces
from engine.settings import SegmentMethod
from engine.styles import Style

METHODS = get_args(SegmentMethod)
SECONDS_PER_CHARACTER, MAX_RESCORING_SECONDS = 2e-4, 20
SECONDS_PER_WORD = 0.006
"""What the models' work costs, roughly, for the server's queue: on spaces, and on sentences."""
MAX_CHANGE = 64
"""In characters. A longer run of changed ones is given as several changes."""
DAMAGE_SAMPLE = 5000
"""How many characters are searched for damage, to offer its repair."""


class Pipeline:
    """One request. `engine.segment.segment` explains the arguments."""

    def __init__(
        self,
        resources: Resources,
        method: SegmentMethod | None,
        style: Style | str | None,
        sentences: bool | None,
        repair: bool | None,
        hashtag: bool,
    ) -> None:
        self._resources = resources
        self._method = method or resources.settings.segment.method
        if self._method not in METHODS:
            raise InputError(f"There is no method `{method}`. Use one of: {', '.join(METHODS)}.")
        self._uses_model = self._method == "best" and bool(resources.settings.models.language)
        self._vocabulary = open_vocabulary(resources, style)
        self._sentences, self._repair, self._hashtag = sentences, bool(repair), hashtag

    def on_text(self, text: str) -> Segmentation:
        if not text.strip():
            raise InputError("There is no text to segment. Give some, such as `thisisatest`.")
        if "-->" in text and is_subtitles(text):
            return replace(
                self.on_file(File(name="The text.srt", data=text.encode(errors="replace"))), file=None
            )
        only_spaces = self._sentences is False and not (self._uses_model or self._repair or self._hashtag)
        if only_spaces and alphabet.is_plain(text):
            best, *alternatives = self._spaced(text)  # The other steps would add a third to its cost.
            return Segmentation(best, False, tuple(alternatives))
        return self._mend(text, is_plain=True)

    def on_file(self, file: File) -> Segmentation:
        from engine.documents.opening import open_document

        document = open_document(file, reflow=False)
        if not document.prose.strip():
            raise InputError(f"{file.name} has no text to segment.")
        code = sorted(document.code)
        prose = list(document.prose)
        for start, end in code:  # Code is blanked, so that it counts neither as damage nor as stops.
            prose[start:end] = " " * len(prose[start:end])
        blanked = "".join(prose)
        result = self._mend(blanked, document.is_plain)
        changes = [
            each for each in alignment(blanked, result.text) if not touches(each.start, each.end, code)
        ]
        text = apply(document.original, document.locate_all(changes))
        return replace(result, text=text, alternatives=(), note=document.note, file=document.save(changes))

    def _mend(self, text: str, is_plain: bool) -> Segmentation:
        seconds = SECONDS_PER_CHARACTER * len(text) if self._uses_model else 0
        if self._hashtag:
            with work.reserve(seconds):
                tags = as_hashtags(text, lambda tag: self._spaced(tag)[0], self._vocabulary)
            return Segmentation(tags, False)
        with work.reserve(min(seconds, MAX_RESCORING_SECONDS)):
            best, *alternatives = self._repaired(text, is_plain) if self._repair else self._spaced(text)
        result = Segmentation(best, False, tuple(alternatives), repaired=self._repair)
        if not self._repair and (" " in text or not text.isascii()):
            sample = text[:DAMAGE_SAMPLE]
            damaged = (is_plain and needs_reflow(sample)) or has_stray_spaces(sample, self._vocabulary)
            result = replace(result, repairable=damaged)
        if self._sentences is None:
            wanted = not _are_tags(text) and lacks_sentences(best, self._vocabulary)
        else:
            wanted = self._sentences
        if not wanted:
            return result
        with work.reserve(SECONDS_PER_WORD * len(best.split()) if self._uses_model else 0):
            restored = restore_sentences(self._resources, best, self._vocabulary, self._uses_model, is_plain)
        return replace(result, text=restored, sentences=True, alternatives=())

    def _spaced(self, text: str) -> list[str]:
        return restore_spaces(self._resources, text, self._method, self._vocabulary, self._repair)

    def _repaired(self, text: str, is_plain: bool) -> list[str]:
        """A stray space may part a word that has also run into the next, so they are closed on both sides."""
        text = reflowed(text, join_lines=is_plain)
        closed = close_spaces(self._resources, text, self._vocabulary, self._uses_model)
        return [close_plain_spaces(self._spaced(closed)[0], self._vocabulary)]


def _are_tags(text: str) -> bool:
    return all(chunk.startswith("#") or "." in chunk for chunk in text.split())


def alignment(old: str, new: str) -> list[Change]:
    """The changes between a text and its mended form, in linear time: the two have the same letters."""
    changes: list[Change] = []
    at = new_at = 0
    while at < len(old) or new_at < len(new):
        before, after = old[at : at + 1], new[new_at : new_at + 1]
        if before != after:
            forms = (unicodedata.normalize("NFKC", before), before.lower(), before.upper(), before.title())
            same = next(
                (form for form in forms if form and new[new_at : new_at + len(form)].lower() == form.lower()),
                "",
            )
            if same or (before.isspace() and after.isspace()):
                after = new[new_at : new_at + max(len(same), 1)]
            elif after and (not before or not after.isalnum()) and before != "\u00ad":
                before = ""
            else:
                after = ""
            continues = changes and changes[-1].end == at and len(changes[-1].old) < MAX_CHANGE
            last = changes.pop() if continues else Change(at, at, "", "")
            changes.append(Change(last.start, at + len(before), last.old + before, last.new + after))
        at, new_at = at + len(before), new_at + len(after)
    return changes
