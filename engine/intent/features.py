"""What the classifier sees of a message: its first and last words, as n-grams and as the model reads them.

The fitted probes depend on all that is here. After a change, run `python -m evaluation.intent.fit`.
"""

import hashlib
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.models.language import LanguageModel
from engine.resources import Resources

Array = NDArray[np.float32]

HEAD_WORDS, TAIL_WORDS = 18, 9
"""A request stands before or after its text, so the middle of a long message is not read."""
MAX_WORD_TOKENS = 3
MAX_WORD_LETTERS = 24
BUCKETS = 4096
"""N-grams are hashed into so many features."""

_EXAMPLES = {
    "can you sort out the mistakes: he have two dog": "correct",
    "Please return the signed form by Friday.": "none",
    "a few rhyming lines for my uncle": "poem",
    "put the horse in it too": "edit",
    "We closed the branch in May.\nboil that down to the key points": "summary",
    "Could you repair the gate when you have time?": "none",
    "not so wordy": "shorten",
    "that's wonderful, cheers": "thanks",
    "into Finnish": "translate",
    "too stuffy for a pal: We request your presence.": "casual",
    "is it going to snow": "weather",
    "Check the locks before you go to bed.": "none",
    "find other words for this\nIt was a long day.": "rephrase",
    "she's a vet, by the way": "edit",
    "needs to be fit for my director - gimme a day off": "formal",
    "hey, what are you for?": "hello",
    "Reminder: add your hours to the sheet.": "none",
    "ideas for answering this? Are you free later?": "reply",
    "the words are too hard": "simplify",
    "roll the dice again": "retry",
    "stick the commas in: well we came we saw we left": "punctuate",
    "I am not agree with this decision.": "none",
    "make it spooky": "edit",
}
"""Model-written."""
PROMPT = (
    "Messages sent to a writing assistant. Each has one word for the task that it gives the assistant, "
    "or none if it is only a text that was written for someone else.\n\n"
    + "".join(f"Message: «{message}»\nTask: {task}\n\n" for message, task in _EXAMPLES.items())
    + "Message: «"
)
QUESTION = "»\nTask:"

_WORD = re.compile(r"\S+?(?::(?=[^\W\d_])|(?=\s)|\Z)")
"""A colon ends a word even with no space after it."""
_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_JOINTS = ' \n:,-–—<("“”'
_SCANNED = 2000
"""Characters at each end in which to look for words."""


class Word(NamedTuple):
    start: int
    end: int
    text: str
    gap: str
    """What stands before it: nothing, a space, a line break, or " … " for the words that were left out."""


def words_of(message: str) -> list[Word]:
    found = list(_WORD.finditer(message, 0, _SCANNED))
    if len(message) > _SCANNED:
        found = found[:HEAD_WORDS] + list(_WORD.finditer(message, max(_SCANNED, len(message) - _SCANNED)))
    words: list[Word] = []
    for match in found[:HEAD_WORDS] + found[HEAD_WORDS:][-TAIL_WORDS:]:
        between = message[words[-1].end : match.start()] if words else ""
        gap = " … " if between.strip() else "\n" if "\n" in between else between and " "
        words.append(Word(*match.span(), match[0][:MAX_WORD_LETTERS], gap))
    return words


def request_in(message: str, start: int, end: int) -> str:
    """The message without the sender's own text, and without the marks that joined the two."""
    parts = message[:start].rstrip(_JOINTS + "."), message[end:].lstrip(_JOINTS).removesuffix(")")
    return " ".join(" ".join(parts).split()) if start < end else message


@dataclass(frozen=True, slots=True)
class States:
    """The language model's last hidden layer."""

    words: Array
    """A row for each word, at its last token."""
    close: Array
    """Where the message ends."""
    answer: Array
    """Where it would name the task."""


class Reader:
    """Get it with `resources.get(Reader)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = model = resources.get(LanguageModel)
        self._root = model.prefill(model.encode(PROMPT))

    def read(self, words: Sequence[Word]) -> States:
        model = self._model
        pieces = [model.encode(word.gap + word.text) for word in words]
        # A word of many tokens keeps its last, which is often a colon or a stop.
        pieces = [piece[:-1][:MAX_WORD_TOKENS] + piece[-1:] for piece in pieces]
        tokens = [token for piece in pieces for token in piece] + model.encode(QUESTION)
        (end,) = model.extend([(self._root, tokens)])
        hidden = model.features(model.trail(end, len(tokens)))
        ends = [count - 1 for count in accumulate(map(len, pieces))]
        return States(hidden[ends], hidden[ends[-1] + 1], hidden[-1])


def message_features(words: Sequence[Word], states: States | None) -> Array:
    """For the label."""
    tokens = [token for word in words for token in _tokens(word.gap.strip(" ") + word.text)]
    letters = f" {' '.join(tokens[:8])} "
    grams = [
        *tokens,
        *map(" ".join, pairwise(["^", *tokens, "$"])),
        *(f"first {token}" for token in tokens[:4]),
        *(f"last {token}" for token in tokens[-3:]),
        *(f"letters {letters[at : at + 4]}" for at in range(len(letters) - 3)),
    ]
    shape = [
        f"length {len(words).bit_length()}",
        f"shape {_shape(words[0].text)[0]} {_shape(words[-1].text)}",
    ]
    counted = _hashed(grams) + _hashed(shape) / np.float32(2)
    if not states:
        return counted
    return np.concatenate([counted, states.answer, states.close, states.words.mean(axis=0)])


def word_features(words: Sequence[Word], states: States | None) -> Array:
    """A row for each word, for its part in the message. The model looks back, so a row has the next too."""
    edge = Word(0, 0, "", "")
    padded, rows = [edge, edge, *words, edge, edge], []
    for at, word in enumerate(words):
        near = padded[at : at + 5]
        grams = [f"{place} {token}" for place, one in enumerate(near) for token in _tokens(one.text)]
        grams += [f"{place} shape {_shape(one.text)}" for place, one in enumerate(near[1:4])]
        grams += [f"gap {word.gap}", f"joint {_shape(near[1].text)[-1:]}{word.gap}{_shape(word.text)[:1]}"]
        grams += [f"from start {at.bit_length()}", f"from end {(len(words) - at).bit_length()}"]
        grams += [f"breaks {min(sum(one.gap == chr(10) for one in words[: at + 1]), 2)}"]
        grams += [f"colon {any(one.text.endswith(':') for one in words[:at])}"]
        rows.append(_hashed(grams))
    if not states:
        return np.stack(rows)
    return np.hstack([np.stack(rows), states.words, np.vstack([states.words[1:], states.close])])


def letter_features(words: Sequence[Word]) -> Array:
    """For comparing two requests by their spelling alone."""
    spelt = [f" {token} " for word in words for token in _tokens(word.text) if token[0].isalnum()]
    return _hashed(["", *(word[at : at + 4] for word in spelt for at in range(max(len(word) - 3, 1)))])


def fingerprint() -> str:
    """Changes with the prompt or the features, so that a test can tell if a probe was fitted to others."""
    words = words_of("Please, can't you fix:this?\n\n" + "“It is 2 o’clock” extraordinarily. " * 8)
    states = States(np.arange(len(words), dtype=np.float32)[:, None], *np.eye(2, 1, dtype=np.float32))
    tables = (message_features(words, states), word_features(words, states))
    seen = [PROMPT, QUESTION, MAX_WORD_TOKENS, words, *(table.round(3).tolist() for table in tables)]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]


def _tokens(text: str) -> list[str]:
    return ["\n"] * text.startswith("\n") + _TOKEN.findall(text.lower().replace("’", "'"))


def _shape(word: str) -> str:
    """Its first and last characters, of which a letter tells only its case."""
    ends = word[:1] + word[-1:]
    return "".join("A" if char.isupper() else "a" if char.isalnum() else char for char in ends)


def _hashed(grams: Iterable[str]) -> Array:
    vector = np.zeros(BUCKETS, np.float32)
    vector[[zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams]] = 1
    return vector / np.float32(np.linalg.norm(vector))
