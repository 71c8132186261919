"""Rewording text without changing what it says, and the alternatives for one word.

results      what is asked and answered
versions     picks a method, and turns its drafts into versions, files and `notes`
rewrite/     the method `rewrite`: whole sentences by the writer, checked and judged
recent       what `rewrite` has lately written, for undo
proofing     the corrections that need no writer
swap/        the quick methods `neural` and `trigram`, and `/synonyms`
analysis     a text's tokens, and which are free to change
guards       what no method may touch; `quotations` finds those
lexicon      the dictionary and the thesaurus, which `build_lexicon` makes from lists/
tags         parts of speech
data/        the fitted weights
"""

from collections.abc import Sequence

from engine.files import File
from engine.resources import Resources
from engine.settings import SpinMethod
from engine.spin.results import Mode, Spun, Synonym
from engine.styles import Style


def spin(
    resources: Resources,
    text: str,
    *,
    mode: Mode = "standard",
    instruction: str = "",
    to: str | None = None,
    rate: float | None = None,
    seed: int | None = None,
    method: SpinMethod | None = None,
    style: Style | str | None = None,
    keep: Sequence[str] = (),
    variants: int = 1,
    undo: Sequence[int] = (),
    retry: Sequence[int] = (),
    wording: dict[int, str] | None = None,
    protect: Sequence[tuple[int, int]] = (),
    seams: Sequence[int] = (),
) -> Spun:
    """Reword a text. All but the changed words stays as it was, character for character.

    Args:
        mode: What to aim for. Every mode but `standard` and `correct` needs a writer, as do the next two.
        instruction: What to change, in the caller's own words.
        to: Translate it into this language, which is given by its English name or its code.
        rate: From 0, which changes nothing, to 1, which changes the most.
        style: The corpus that `trigram` draws from.
        keep: Words and phrases to leave alone.
        variants: How many versions to make.
        undo: The numbers of sentences to leave as they were.
        retry: The numbers of sentences to write again, once for each time that they are listed.
        wording: Sentences in the caller's own words, by number. They are not checked.
        protect: Spans whose words must stay.
        seams: Offsets where the text's formatting changes. No word swap crosses one.
    """
    from engine.documents.document import Document
    from engine.spin import versions

    order = versions.order(resources, method, mode, rate, seed, variants, retry, style, keep, instruction, to)
    return versions.make(resources, Document(text, protect, seams), order, undo, wording or {})


def spin_file(
    resources: Resources,
    file: File,
    *,
    mode: Mode = "standard",
    instruction: str = "",
    to: str | None = None,
    rate: float | None = None,
    seed: int | None = None,
    method: SpinMethod | None = None,
    style: Style | str | None = None,
    keep: Sequence[str] = (),
    variants: int = 1,
    undo: Sequence[int] = (),
    retry: Sequence[int] = (),
    wording: dict[int, str] | None = None,
    track: bool = False,
) -> Spun:
    """Reword the prose in a file of one of `engine.FORMATS`. Each version has a file in the same format.

    Args:
        track: Record the changes in a .docx as tracked ones.
    """
    from engine.documents.opening import open_document
    from engine.spin import versions

    document = open_document(file)
    order = versions.order(resources, method, mode, rate, seed, variants, retry, style, keep, instruction, to)
    return versions.make(resources, document, order, undo, wording or {}, track)


def synonyms(resources: Resources, text: str, start: int, end: int, *, top: int = 8) -> list[Synonym]:
    """What could stand for `text[start:end]` in its sentence, best first and inflected to fit."""
    from engine.spin.swap.alternatives import alternatives

    return alternatives(resources, text, start, end)[:top]
