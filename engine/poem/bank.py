"""The bank of model-written example poems, and retrieval from it by TF-IDF."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import log, sqrt
from random import Random

from engine.poem.brief import CONDOLENCE, GRIEF, TOPIC, Brief
from engine.poem.forms import DEFAULT_FORM, FORMS
from engine.poem.source import Runs, words
from engine.poem.word_classes import FUNCTION, stem
from engine.resources import Resources

_PRIMER_LINES = 20
"""Lines of examples that every request of a form shares, so that their reading can be cached."""
_NEAREST_LINES = 12
"""Lines of examples that are chosen for one request. Each costs as much as a hypothesis in the beam."""
_MIN_USES, _PRIOR = 4, 8.0
"""The requests that a word must be in to tell their kind, and the weight of the Dirichlet prior."""
_MIN_LEAD = 2.0
"""In nats. A kind that is not so much likelier than the next is no more than a guess."""
_VERSE_WEIGHT = 0.25
"""What a word of a poem counts for, against one of its request."""
_SHUFFLE = 0.08
"""The seeded noise on similarities, which gives "Another" other examples."""


@dataclass(frozen=True, slots=True)
class Specimen:
    """A request and the poem that answers it."""

    request: str
    title: str
    lines: tuple[str, ...]
    kind: str = TOPIC
    form: str = ""


class Bank:
    """Get it with `resources.get(Bank)`."""

    def __init__(self, resources: Resources) -> None:
        self.poems = specimens()
        self.runs = Runs(" ".join(poem.lines) for poem in self.poems)
        terms = [_terms(poem.request, " ".join(poem.lines)) for poem in self.poems]
        uses = Counter(term for counts in terms for term in counts)
        self._idf = {term: log(len(terms) / count) for term, count in uses.items()}
        self._vectors = [self._vector(counts) for counts in terms]
        self._sizes = Counter(poem.kind for poem in self.poems)
        self._uses_by_kind = defaultdict[str, Counter[str]](Counter)
        for poem in self.poems:
            self._uses_by_kind[poem.kind].update(_request_terms(poem.request))
        self._uses = sum(self._uses_by_kind.values(), Counter[str]())

    def primer(self, form: str, personal: bool) -> list[Specimen]:
        """Poems of as many kinds as fit. The default form has one primer for people and one for topics."""
        seen: Counter[str] = Counter()

        def rank(poem: Specimen) -> int:
            seen[poem.kind] += 1
            return seen[poem.kind]

        poems = [poem for poem in self.poems if poem.form == form and poem.kind != CONDOLENCE]
        if form == DEFAULT_FORM:
            poems = [poem for poem in poems if (poem.kind != TOPIC) == personal]
        return _fill(sorted(poems, key=rank), _PRIMER_LINES)

    def nearest(self, brief: Brief, form: str, seed: int) -> list[Specimen]:
        """The poems most like the one wanted, in kind and then in words. The nearest comes last."""
        similarity, kind = self._similarity(brief.text), CONDOLENCE if brief.is_grief else brief.occasion
        random, primer = Random(f"{seed} {brief.text}"), self.primer(form, brief.is_personal)
        fitting = (poem for poem in self.poems if (poem.kind in GRIEF) == brief.is_grief)
        ranked = sorted(
            (poem for poem in fitting if poem.form == form and poem not in primer),
            key=lambda poem: -similarity[poem] - (poem.kind == kind) - _SHUFFLE * random.random(),
        )
        return _fill(ranked, _NEAREST_LINES)[::-1]

    def kind_of(self, request: str) -> str:
        """The kind of poem that such a request gets, by naive Bayes on the words that the bank has often."""
        said = [term for term in _request_terms(request) if self._uses[term] >= _MIN_USES]

        def log_likelihood(kind: str) -> float:
            uses, size = self._uses_by_kind[kind], self._sizes[kind]
            shares = (
                (uses[term] + _PRIOR * self._uses[term] / len(self.poems)) / (size + _PRIOR) for term in said
            )
            return log(size) + sum(map(log, shares))

        best, second = sorted(self._sizes, key=log_likelihood, reverse=True)[:2]
        return best if log_likelihood(best) - log_likelihood(second) >= _MIN_LEAD else TOPIC

    def _similarity(self, request: str) -> dict[Specimen, float]:
        wanted = self._vector(_terms(request))
        return {
            poem: sum(weight * vector.get(term, 0) for term, weight in wanted.items())
            for poem, vector in zip(self.poems, self._vectors, strict=True)
        }

    def _vector(self, counts: dict[str, float]) -> dict[str, float]:
        weights = {term: count * self._idf[term] for term, count in counts.items() if term in self._idf}
        norm = sqrt(sum(weight**2 for weight in weights.values())) or 1
        return {term: weight / norm for term, weight in weights.items()}


def _terms(request: str, verse: str = "") -> dict[str, float]:
    return {
        stem(word): weight
        for text, weight in ((verse, _VERSE_WEIGHT), (request, 1.0))
        for word in words(text)
        if word not in FUNCTION
    }


def _request_terms(request: str) -> list[str]:
    return sorted(set(map(stem, words(request))))


def _fill(poems: Sequence[Specimen], lines: int) -> list[Specimen]:
    """The first poems that fit in so many lines, and at least one."""
    return list(poems[: max(lines // max(len(poems[0].lines), 4), 1)]) if poems else []


def specimens() -> list[Specimen]:
    return [poem for form in FORMS for poem in _read(form)]


def _read(form: str) -> Iterator[Specimen]:
    path = files("engine.poem") / "data" / "bank" / f"{form}.txt"
    text = path.read_text(encoding="utf-8").strip()
    for record in text.split("\n---\n"):
        lines: Iterable[str] = filter(None, record.removesuffix("---").splitlines())
        request, title, kind, *verse = lines
        yield Specimen(request[2:], title[2:], tuple(verse), kind[2:], form)
