"""Stops and capitals for text that has its spaces. Whatever capitals and punctuation it has are kept."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

from engine import work
from engine.resources import Resources
from engine.segment.alphabet import fold
from engine.segment.forms import capitalised, is_bare, usual_form
from engine.segment.lexicon import FUNCTION_WORD
from engine.segment.vocabulary import Vocabulary

FEWEST_WORDS = 6
MODEL_SECONDS = 90
"""After this long, the rest of a text is done without the model."""
TOO_LONG = (
    "The text is long, so only its first {share:.0%} got the language model's stops and capitals. "
    "Send the rest by itself for a better result."
)
STOPS = (".", "?", "!", "…")

OPENERS = {
    **dict.fromkeys(["however", "meanwhile", "he", "she", "we", "they", "i", "there", "but"], 3.0),
    **dict.fromkeys(["it", "this", "these", "you", "mr", "if", "last", "despite", "although"], 2.0),
    **dict.fromkeys(["the", "his", "her", "our", "my", "in", "a", "when", "what", "then", "now"], 1.3),
    **dict.fromkeys(["of", "to", "is", "are", "was", "were", "has", "have", "had", "be", "than", "or"], -4.0),
}
"""How much likelier than other words, in nats, each is to open a sentence."""
BREAK_COST = 2.6
LEAD_IN_COST = 3.0
USUAL_LENGTH, LENGTH_WEIGHT, LONGEST_SENTENCE = 16, 1.2, 60

_WORD = re.compile(r"""(\s*)(["'“‘(\[]*)(\S*?)([.,;:?!…"'”’)\]]{,8})(?!\S)""")
_OWN_STOP = re.compile(r"[.?!](?![0-9])")
_NEVER_LAST = re.compile(
    r"(?i)the|an|of|and|or|but|my|your|their|its|our|than|if|nor|whose|very|mrs?|ms|dr|st|prof|i"
)
_LEADS_IN = re.compile(
    r"that|when|as|because|while|which|what|where|how|why|so|said|says|think|thought|know|hope|a|to|for|with|in|"
    r"on|at|by|from|is|was|are|were|he|she|we|they|after|before|until|since|though|although|however"
)
_ABBREVIATION = re.compile(r"(?i)(?:\w\.)+\w|mrs?|ms|dr|st|prof|vs|etc|inc|jr")


@dataclass(frozen=True, slots=True)
class Word:
    space: str
    """What precedes it."""
    opening: str
    text: str
    closing: str
    bare: bool
    """Whether its form is ours to choose."""

    @property
    def ends_sentence(self) -> bool:
        abbreviated = self.closing == "." and _ABBREVIATION.fullmatch(self.text)
        return self.closing.rstrip("\"'”’)]").endswith(STOPS) and not abbreviated

    @property
    def takes_mark(self) -> bool:
        """Whether a stop or a comma may be added."""
        return not self.closing and self.text[-1:].isalnum() and not _NEVER_LAST.fullmatch(self.text)


Choice = tuple[str, str]
"""For one word: the mark added after the word before it, and its own form."""


def opening_bonus(word: str) -> float:
    return OPENERS.get(fold(word).partition("'")[0], 0)


def lacks_sentences(text: str, vocabulary: Vocabulary) -> bool:
    """Whether this is English prose of a sentence or more, with no capitals or stops of its own."""
    words = text.split(maxsplit=200)[:200]
    if (
        len(words) < FEWEST_WORDS
        or not text.islower()
        or _OWN_STOP.search(text)
        or re.search(r"[={}_#]", text)
    ):
        return False
    if max(len(line.split()) for line in text.splitlines()) < FEWEST_WORDS - 1:
        return False
    return (
        sum(word.isalpha() and vocabulary.entry(word).cost < FUNCTION_WORD for word in words) > len(words) / 5
    )


def restore_sentences(
    resources: Resources, text: str, vocabulary: Vocabulary, use_model: bool
) -> tuple[str, str]:
    """The text in sentences, and a note if the model had no time for all of it."""
    paragraphs = _paragraphs(text.lower() if text.isupper() and "/" not in text else text)
    total, done, modelled = sum(map(len, paragraphs)), 0, 0
    editor = None
    if use_model and resources.settings.models.language:
        from engine.segment.editor import Editor

        editor = resources.get(Editor)
    deadline = monotonic() + MODEL_SECONDS
    written = []
    for words in paragraphs:
        choices: list[Choice] = []
        last_mark = "."
        if editor and monotonic() < deadline:
            for choices, last_mark in editor.edit(words, vocabulary):  # noqa: B007
                work.report("Finding sentences", done + len(choices), total)
                if monotonic() > deadline:
                    break
        modelled, done = modelled + len(choices), done + len(words)
        choices = [*choices, *_by_counts(words, len(choices), vocabulary)]
        written.append(_write(words, choices, last_mark))
    note = TOO_LONG.format(share=modelled / total) if editor and modelled < total else ""
    return "".join(written) + text[len(text.rstrip()) :], note


def _paragraphs(text: str) -> list[list[Word]]:
    """A blank line ends a paragraph. A single line break may fall anywhere in a sentence."""
    paragraphs: list[list[Word]] = []
    for space, opening, core, closing in _WORD.findall(text.rstrip()):
        if not paragraphs or space.count("\n") > 1:
            paragraphs.append([])
        if opening or core or closing:
            paragraphs[-1].append(Word(space, opening, core, closing, is_bare(core)))
    return paragraphs


def _write(words: Sequence[Word], choices: Sequence[Choice], last_mark: str) -> str:
    text = "".join(
        f"{mark}{word.space}{word.opening}{form}{word.closing}"
        for word, (mark, form) in zip(words, choices, strict=True)
    )
    last = words[-1]
    finished = last.closing.strip("\"'”’)]") or not last.text[-1:].isalnum() or "/" in last.text
    return text if finished else text + last_mark


def _by_counts(words: Sequence[Word], first: int, vocabulary: Vocabulary) -> list[Choice]:
    """Choices for the words from `first` on, without a model."""
    starts = _sentence_starts(words, first, vocabulary)
    choices = []
    for index in range(first, len(words)):
        word, added = words[index], index in starts and not words[index - 1].ends_sentence
        form = usual_form(word.text, vocabulary) if word.bare else word.text
        if word.bare and (not index or added or words[index - 1].ends_sentence):
            form = capitalised(form)
        choices.append(("." * added, form))
    return choices


def _sentence_starts(words: Sequence[Word], first: int, vocabulary: Vocabulary) -> set[int]:
    """Break where a word would rather open a sentence than follow the last, at likely lengths."""
    lexicon, entries = vocabulary.lexicon, [vocabulary.entry(word.text) for word in words[first:]]
    lengths = [LENGTH_WEIGHT * math.log((size + 1) / USUAL_LENGTH) ** 2 for size in range(LONGEST_SENTENCE)]
    best = [(0.0, 0)]
    for end in range(1, len(entries) + 1):
        work.checkpoint()
        before, cost = words[first + end - 1], 0.0
        if before.ends_sentence:
            cost = -100
        elif end < len(entries):
            left, entered = entries[end - 1].left, entries[end].entered
            cost = BREAK_COST - opening_bonus(words[first + end].text) - lexicon.link(left, entered)
            cost += 1000 * (not before.takes_mark)
            cost += LEAD_IN_COST * bool(_LEADS_IN.fullmatch(before.text))
        starts = range(max(end - LONGEST_SENTENCE, 0), end)
        best.append(min((best[start][0] + lengths[end - start - 1] + cost, start) for start in starts))
    found, at = set(), best[-1][1]
    while at:
        if words[first + at - 1].takes_mark:
            found.add(first + at)
        at = best[at][1]
    return found
