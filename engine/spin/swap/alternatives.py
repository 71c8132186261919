"""The alternatives for one word or phrase in its sentence."""

from collections.abc import Iterable

from engine.english.obscenity import is_obscene
from engine.english.words import BE, FUNCTION_WORDS, HAVE, MODALS, article_for
from engine.errors import InputError
from engine.models.masked import Encoder
from engine.resources import Resources
from engine.spin import guards
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Tag, Thesaurus, Words
from engine.spin.results import Synonym
from engine.spin.swap import comparison, ranking
from engine.spin.swap.agreement import cased_like
from engine.spin.swap.candidates import MAX_PHRASE, Candidate, Slot, Tier, offered
from engine.spin.swap.features import Evidence, Passage

CONTEXT = 2000
"""Characters read on each side of the word, for its sentence and the text's spelling."""
GUESSES = 12
MAX_CANDIDATES = 40
MIN_PROBABILITY, MIN_SHOWN = 0.1, 3
"""Weaker candidates are shown only among the first few."""
MIN_GRAMMAR = 0.15
"""Those less likely than this to be the right part of speech are shown only if there is no other."""
GUESS_DISCOUNT = 0.25
"""Set by hand. A listed word that is wrong mostly reads oddly, which the user sees. A guess that is wrong
reads well and says something else ("peninsula" for "island"), so it must be far likelier to come first."""


def alternatives(resources: Resources, text: str, start: int, end: int) -> list[Synonym]:
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"`start` and `end` must mark a word inside the text, which has {len(text)} characters."
        )
    offset = max(0, start - CONTEXT)
    analysis = Analysis(text[offset : end + CONTEXT], resources.get(Words))
    sentence, places = _places(analysis, start - offset, end - offset)
    old = analysis.text[slice(*analysis.span(places))]
    thesaurus = resources.get(Thesaurus)
    candidates = offered(analysis, thesaurus, places, Tier.RELATED)
    with_article = not candidates and len(places) > 1 and analysis.keys[places.start] in ("a", "an")
    if with_article:
        places = places[1:]
        candidates = offered(analysis, thesaurus, places, Tier.RELATED)
    likely = shown(_scored(resources, analysis, sentence, places, candidates))
    return [
        Synonym(
            cased_like(old, f"{article_for(word)} {word}" if with_article else word),
            round(chance, 3),
            article_for(word),
        )
        for word, chance in likely
    ]


def shown(scored: Iterable[tuple[Candidate, float]]) -> list[tuple[str, float]]:
    """The words worth showing, best first. The discount moves a guess down the list, but never off it."""
    ranked = [
        (each.text, chance * (GUESS_DISCOUNT if each.tier == Tier.GUESSED else 1), chance >= MIN_PROBABILITY)
        for each, chance in scored
    ]
    ranked.sort(key=lambda row: -row[1])
    return [(word, chance) for at, (word, chance, likely) in enumerate(ranked) if likely or at < MIN_SHOWN]


def _places(analysis: Analysis, start: int, end: int) -> tuple[range, range]:
    """The sentence that a span begins in, and the span's words there."""
    inside = [
        at
        for at, token in enumerate(analysis.tokens)
        if token.start < end and start < token.end and token.kind == "word"
    ]
    if not inside or inside[-1] - inside[0] >= MAX_PHRASE:
        raise InputError(f"Mark one word, or a phrase of up to {MAX_PHRASE} words.")
    sentence = next(sentence for sentence in analysis.sentences if inside[0] in sentence)
    return sentence, range(inside[0], min(inside[-1] + 1, sentence.stop))


def _scored(
    resources: Resources, analysis: Analysis, sentence: range, places: range, listed: list[Candidate]
) -> list[tuple[Candidate, float]]:
    is_alone = all(analysis.tokens[at].kind != "word" for at in sentence if at not in places)
    # The model's evidence is all about context, so a word that has none is ranked by the lists.
    if not resources.settings.models.masked or (is_alone and listed):
        return [(each, ranking.prior(each)) for each in _shortlist(analysis, sentence, places, listed)]
    evidence = weighed(resources, analysis, sentence, places, listed)
    rows = comparison.features(analysis.words, resources.get(Thesaurus), analysis.phrase(places), evidence)
    return [(each.candidate, ranking.probability(row)) for each, row in zip(evidence, rows, strict=True)]


def weighed(
    resources: Resources, analysis: Analysis, sentence: range, places: range, listed: list[Candidate]
) -> list[Evidence]:
    """The evidence on all that is to be ranked: the best of the listed words, and the model's guesses."""
    word, listed = analysis.phrase(places), _shortlist(analysis, sentence, places, listed)
    passage = Passage(resources.get(Encoder), analysis, sentence)
    known = {each.text for each in listed}
    guesses = [
        Candidate(guess, Tier.GUESSED, 0, analysis.words.tags(guess))
        for guess in dict.fromkeys(passage.guesses(places, GUESSES))
        if guess not in known and _could_mean(analysis.words, word, guess)
    ]
    if not (candidates := listed + guesses):
        return []
    (evidence,) = passage.weigh([Slot(places, candidates)])
    return [each for each in evidence if each.grammar >= MIN_GRAMMAR] or evidence


def _shortlist(
    analysis: Analysis, sentence: range, places: range, listed: list[Candidate]
) -> list[Candidate]:
    word, misfit = analysis.phrase(places), _wrong_past(analysis, sentence, places)
    possible = (
        each
        for each in listed
        if each.tags != misfit
        and (each.tier <= Tier.UNFRAMED or _is_another_word(analysis.words, word, each.text))
    )
    return sorted(possible, key=lambda each: -ranking.prior(each))[:MAX_CANDIDATES]


def _is_another_word(words: Words, word: str, related: str) -> bool:
    """Lines that are not about a word also hold its opposites, and phrases built on it ("say that")."""
    return not words.contrast(word, related) and not related.startswith(f"{word} ")


def _wrong_past(analysis: Analysis, sentence: range, places: range) -> Tag | None:
    """Which of "began" and "begun" cannot stand for a form such as "started", if the sentence shows it."""
    if ~analysis.words.tags(analysis.phrase(places)) & (Tag.PAST | Tag.PARTICIPLE):
        return None
    before = analysis.keys[max(sentence.start, places.start - 3) : places.start]
    if not (BE | HAVE).isdisjoint(before):
        return Tag.PAST
    has_other_verb = not (BE | HAVE | MODALS).isdisjoint(analysis.keys[sentence.start : sentence.stop])
    return None if has_other_verb or analysis.key(places.stop) == "by" or not before else Tag.PARTICIPLE


def _could_mean(words: Words, word: str, guess: str) -> bool:
    """Whether a guess is more than another form, an opposite or a sibling of the word."""
    if guess in FUNCTION_WORDS or guards.is_fixed(word) or guards.is_fixed(guess) or is_obscene(guess):
        return False
    return (
        bool(words.tags(word) & words.tags(guess))
        and guess[:4] != word[:4]
        and not words.contrast(word, guess)
    )
