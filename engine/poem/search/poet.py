"""Sets up one poem: its prompt, title, rules and vocabulary."""

import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from engine.english.pronunciation import Pronunciations, Sound
from engine.models.language import LanguageModel
from engine.models.writer.layout import heading
from engine.models.writer.local import LocalWriter
from engine.models.writer.types import Example, Prompt
from engine.poem.bank import Bank, Specimen
from engine.poem.brief import MAX_TITLE_WORDS, title_case
from engine.poem.commission import LABEL, REQUEST, TITLE, Commission, Written, title_of
from engine.poem.forms import DEFAULT_FORM
from engine.poem.rules import Rules
from engine.poem.search.judge import LineJudge
from engine.poem.search.lines import Kit, Search
from engine.poem.search.reader import Floats, Node, read, root
from engine.poem.search.rhyming import Bigrams, Rhyming
from engine.poem.search.vocabulary import INSIDE, Vocabulary, WordList
from engine.poem.source import VerseSource, words
from engine.resources import Resources

ADAPTER = Path(__file__).parents[1] / "data" / "adapter.safetensors"
CUE = "~"
"""At the start of a line, asks the adapter for the word on which that line will end."""
_INSTRUCTION = (
    "Poems written on request, in the manner of Robert Frost: plain speech, one concrete scene, "
    "and a last line that turns it. Each says just what was asked, to the person it is for."
)
_PASSAGES = 2
_RARITY = 0.35
"""What a word earns for each nat of its rarity, since the likeliest line is the dullest."""
_STYLE = 0.7
"""What a word earns by being one of the source's, where that is not Frost."""
_SPURNED = 3.0
"""What a word loses by being in the line that is to be written again."""
_NOISE = 0.3
"""The scale of the seeded noise that makes each poem favour words of its own."""


def prompt_for(job: Commission, bank: Bank) -> tuple[Prompt, list[Example]]:
    """The part that many requests share, and the examples that follow it for this one."""
    primer = bank.primer(job.form, job.brief.is_personal)
    nearest = bank.nearest(job.brief, job.form, job.seed)
    if job.source.imitated:
        for passage in job.source.nearest(job.brief.said, _PASSAGES):
            subject = max(words(passage), key=len)
            nearest.insert(-1, Specimen(subject, title_case(subject), tuple(passage.splitlines())))
    adapter = None if job.source.imitated else ADAPTER
    prompt = Prompt(_INSTRUCTION, tuple(map(_example, primer)), REQUEST, fixed=True, adapter=adapter)
    return prompt, list(map(_example, nearest))


class Poet:
    """Writes with one local model."""

    def __init__(self, resources: Resources, writer: LocalWriter) -> None:
        self._resources, self._writer, self._model = resources, writer, writer.model
        self._sounds, self._bank = resources.get(Pronunciations), resources.get(Bank)
        self._words = WordList(self._model, self._sounds, self._bank)
        self._bigrams: WeakKeyDictionary[VerseSource, Bigrams] = WeakKeyDictionary()
        self._second = resources.get(LanguageModel) if resources.settings.models.language else self._model

    def write(self, job: Commission) -> Iterator[Written]:
        """The title and the best lines so far: first with none, and then after each line."""
        if job.title:
            yield Written(job.title, [])
        model, rules = self._model, job.rules(self._resources)
        vocabulary = self._words.vocabulary(job.source, rules.spellings)
        prompt, examples = prompt_for(job, self._bank)
        adapted = bool(self._writer.adapter(prompt))
        form = label(job.form, sum(map(len, job.plan))) if adapted else LABEL
        state = self._writer.prefill(prompt, job.brief.gist or job.brief.text, form, examples)
        [titled] = read(model, [(root(model, state), model.encode(TITLE))])
        title = job.title or title_of(job, self._title(titled, vocabulary), rules)
        if not job.title:
            yield Written(title, [])
        [start] = read(model, [(titled, model.encode_before_word(f" {title}\n"))])
        seed = zlib.crc32(f"{job.seed} {job.brief.text}".encode())
        bias = self._bias(vocabulary, rules, job, seed)
        if job.source not in self._bigrams:
            self._bigrams[job.source] = Bigrams(self._bank, job.source)
        expected = None
        if adapted:
            expected = vocabulary.estimate(read(model, [(start, model.encode(CUE))])[0].next, INSIDE)
        rhyming = Rhyming(vocabulary, self._bigrams[job.source], bias > -np.inf, expected)

        @cache
        def pronounce(word: str) -> Sound | None:
            if (at := vocabulary.index.get(word)) is not None:
                return vocabulary.words[at].sound
            return self._sounds.get(word) or (pronounce(word[:-2]) if word.endswith("'s") else None)

        judge = LineJudge(self._second, model if adapted else None, job.brief.subject, vocabulary)
        kit = Kit(model, vocabulary, rhyming, rules, judge, bias, pronounce)
        for drafts in Search(kit, job.plan, job.given, job.spurned, seed).write(start, job.length):
            best, *others = (Written(title, lines, score=score) for lines, score in drafts)
            yield best._replace(others=others)

    def _title(self, node: Node, vocabulary: Vocabulary) -> str:
        """The writer's likeliest title, if it is made of words that the poem could use."""
        model, tokens = self._model, list[int]()
        while (
            b"\n" not in model.pieces[token := int(node.next.argmax())] and len(tokens) < 2 * MAX_TITLE_WORDS
        ):
            tokens.append(token)
            [node] = read(model, [(node, [token])])
        title = model.decode(tokens).strip()
        return "" if None in vocabulary.find(title) else title

    def _bias(self, vocabulary: Vocabulary, rules: Rules, job: Commission, seed: int) -> Floats:
        """What each word earns in the beam, wherever it stands."""
        noise = np.random.default_rng([seed, 1]).normal(size=len(vocabulary.words))
        bias = _RARITY * vocabulary.rarity + _NOISE * vocabulary.content * noise
        bias -= _SPURNED * vocabulary.content * vocabulary.among(words(" ".join(job.spurned)))
        if job.source.imitated:
            bias += _STYLE * vocabulary.content * vocabulary.among(job.source.counts)
        return np.where(vocabulary.among(rules.barred), -np.inf, bias).astype(np.float32)


def opening(request: str, form: str) -> str:
    """What the adapter reads before a poem's title."""
    return f"{heading(Prompt('', label=REQUEST), request, form)}\n{TITLE}"


def label(form: str, length: int) -> str:
    """Heads a poem for the adapter, which sees no examples and so must be told the form."""
    return LABEL if (form, length) == (DEFAULT_FORM, 4) else f"{length}-line {form}"


def _example(poem: Specimen) -> Example:
    return Example(poem.request, "\n".join([f"{TITLE} {poem.title}", *poem.lines]), LABEL)
