"""The neural method: set the scene for the language model, then search for the poem."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files

import numpy as np

from engine.models.language import LanguageModel, State
from engine.poem.cadences import Cadences
from engine.poem.draft import Draft
from engine.poem.forms import Stanza
from engine.poem.outlook import Outlook
from engine.poem.palette import Palette
from engine.poem.rhyming import Rhyming
from engine.poem.search import Search
from engine.poem.sounds import Sounds
from engine.poem.source import Runs, Source, words
from engine.poem.topic import Topic
from engine.poem.vocabulary import INSIDE, Dictionary, Floats, Vocabulary
from engine.resources import Resources

_ASSOCIATIONS = """Things that come to mind
The kitchen: stove, kettle, bread, spoon, steam
A storm: thunder, wind, roof, branches, dark
My sister: hair, laugh, dress, secrets, room
"""
_PROMPT_RUN = 4
"""The model is quick to echo its prompt, so the prompt is guarded more closely than the source."""


class Poet:
    """Get it with `resources.get(Poet)`."""

    def __init__(self, resources: Resources) -> None:
        self._model = resources.get(LanguageModel)
        self._dictionary = resources.get(Dictionary)
        self._sounds = resources.get(Sounds)
        self._cadences = resources.get(Cadences)
        self._associations = self._read(_ASSOCIATIONS)
        self._primed = lru_cache(maxsize=1)(self._read)

    def write(
        self, topic: Topic, plan: Sequence[Stanza], source: Source, seed: int
    ) -> Iterator[Sequence[str]]:
        """The poem's stanzas, one by one."""
        model = self._model
        vocabulary = Vocabulary(self._dictionary.words_for(source, topic))
        nearness = self._nearness(topic, vocabulary)
        near = {word.text: value for word, value in zip(vocabulary.words, nearness.tolist(), strict=True)}
        primer = _primer(plan)
        passages = "".join(f"{title}\n\n{text}\n\n" for title, text in source.nearest(near))
        guards = [source.runs, Runs([primer, passages], _PROMPT_RUN)]
        palette = Palette(vocabulary, source, topic, nearness, primer, seed)
        start = Draft(
            verse=model.extend(
                [(self._primed(primer), model.encode_before_word(f"{passages}{topic.title}\n\n"))]
            )[0],
            prose=model.prefill(model.encode(f"I have been thinking about {topic.phrase}.")),
        )
        outlook = Outlook(plan, palette, Rhyming(plan, palette, self._cadences, seed))
        return Search(model, plan, outlook, source.pairs, guards).stanzas(start)

    def knows(self, topic: Topic) -> bool:
        """Whether any word of the topic can be pronounced, and so be used in a poem."""
        return any(map(self._sounds.get, words(topic.phrase)))

    def _read(self, lines: str) -> State:
        return self._model.prefill(self._model.encode_before_word(lines))

    def _nearness(self, topic: Topic, vocabulary: Vocabulary) -> Floats:
        """From 0 to 1 for each word: how likely the model is to list it, first or second, under the topic."""
        model = self._model
        heading = topic.phrase[0].upper() + topic.phrase[1:]
        [listing] = model.extend([(self._associations, model.encode(f"{heading}:"))])
        first = np.where(vocabulary.content, vocabulary.estimate(model.log_probs([listing]), INSIDE), -np.inf)
        leaders = (vocabulary.words[at].spellings[INSIDE] for at in np.argsort(-first[0])[:4])
        lists = model.extend((listing, model.encode(f"{word},")) for word in leaders)
        second = vocabulary.estimate(model.log_probs(lists), INSIDE)
        likelihood = np.log(np.exp(np.vstack([first, second])).mean(axis=0) + 1e-9)
        return np.asarray(np.clip((likelihood + 8.5) / 4, 0, 1) * vocabulary.content, np.float32)


def _primer(plan: Sequence[Stanza]) -> str:
    """A few short poems in the measure that is wanted."""
    line = plan[0][0]
    name = "haiku" if not line.iambic else "pentameter" if line.syllables >= 10 else "tetrameter"
    return (files(__package__) / "primers" / f"{name}.txt").read_text(encoding="utf-8") + "\n"
