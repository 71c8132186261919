"""What the judge knows about an edit. Features come in groups, one for each model that may be absent."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from engine.english.frequencies import frequency
from engine.english.words import (
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    DO,
    HAVE,
    PARTICLES,
    PREPOSITIONS,
    QUESTION_WORDS,
)
from engine.models.cross_encoder import CrossEncoder
from engine.models.language import LanguageModel
from engine.models.masked import Encoder, Row, Vectors
from engine.spin.lexicon import NOUNS, VERBS, Thesaurus, Words
from engine.spin.rewrite.alignment import Edit, exchanged, is_content, keys, plain, unrelated

Features = dict[str, float]

CLIP = 0.6
"""Hidden states are clipped to this, since a few outsize channels are the same in all of them."""
FOLLOWING = 6
"""Tokens after an edit that the language model reads."""
_CLASSES = {
    "preposition": PREPOSITIONS | PARTICLES,
    "conjunction": CONJUNCTIONS | QUESTION_WORDS,
    "auxiliary": BE | DO | HAVE,
    "determiner": DETERMINERS,
}


def lexical(text: str, edit: Edit, words: Words, thesaurus: Thesaurus) -> Features:
    """Counts of what is exchanged, and what the dictionary and the thesaurus say of it."""
    if edit.move:
        return {"move": 1.0}
    old = text[edit.start : edit.end]
    removed, added = exchanged(old, edit.new)
    lost, gained = unrelated(removed, added), unrelated(added, removed)
    found = {
        "removed": math.log1p(len(removed)),
        "added": math.log1p(len(added)),
        "lost": min(len(lost), 4),
        "gained": min(len(gained), 4),
        "dropped": min(max(len(lost) - len(gained), 0), 2),
        "invented": min(max(len(gained) - len(lost), 0), 2),
        "kept_inside": math.log1p(len(keys(old)) - len(removed)),
        "votes": edit.votes - 1,
        "crowded": edit.crowded,
        "marks": sum(map(old.count, ",.;")) != sum(map(edit.new.count, ",.;")),
        "word_for_word": len(keys(old)) == len(keys(edit.new)) == 1,
    }
    for name, members in _CLASSES.items():
        found[name] = min(sum(key in members for key in removed + added), 2)
    if lost:
        tags = [words.tags(key) for key in lost]
        neighbours = keys(text[: edit.start])[-1:] + keys(text[edit.end :])[:1]
        found["rarity"] = 5 - min(map(zipf, lost))
        found["noun"] = any(tag & NOUNS and not tag & ~NOUNS & ~VERBS for tag in tags)
        found["only_noun"] = any(not tag & ~NOUNS for tag in tags)
        found["compound"] = found["noun"] and any(
            is_content(key) and words.tags(key) & NOUNS for key in neighbours
        )
        if gained:
            found["rarer"] = min(map(zipf, lost)) - min(map(zipf, gained))
            found["other_form"] = not any(tag & words.tags(key) for tag in tags for key in gained)
    return found | _listed(keys(old), keys(edit.new), lost, gained, words, thesaurus)


def zipf(key: str) -> float:
    """A word's frequency on the Zipf scale: 3 is once in a million words, and 6 once in a thousand."""
    return math.log10(frequency(key) + 1e-9) + 9


def _listed(
    old: list[str], new: list[str], lost: list[str], gained: list[str], words: Words, thesaurus: Thesaurus
) -> Features:
    def nearness(first: str, second: str) -> int:
        """2 if a line of the lists has both as close, 1 if it has both at all."""
        first, second = (
            " ".join(words.american.get(key, key) for key in each.split()) for each in (first, second)
        )
        return max(
            (
                1 + (lemma not in sense.loose and other not in sense.loose)
                for sense, lemma, _ in thesaurus.senses(first)
                for line, other, _ in thesaurus.senses(second)
                if line is sense
            ),
            default=0,
        )

    whole = nearness(" ".join(old), " ".join(new))
    each = [max([whole, *(nearness(gone, come) for come in gained)]) for gone in lost] or [whole]
    return {"listed": min(each) > 0, "close": min(each) > 1, "unlisted": min(each.count(0), 3)}


def written(edit: Edit) -> Features:
    """How sure the writer was of the new words, and of going on with the sentence after them."""
    if not edit.log_probs:
        return {}
    *own, following = (max(each, -8.0) for each in edit.log_probs)
    found = {
        "first": own[0] if own else 0.0,
        "least": min(own, default=0.0),
        "rest": max(sum(own[1:]), -10),
        "rejoins": following,
    }
    if edit.adapted:
        found |= {"adapted": 1.0} | {f"adapted_{name}": value for name, value in found.items()}
    return found


def entailment(model: CrossEncoder, text: str, edits: Sequence[Edit]) -> Iterator[Features]:
    """Whether each sentence follows from the other, in log-odds."""
    versions = [edit.applied(text) for edit in edits]
    inferences = model.classify([pair for new in versions for pair in ((text, new), (new, text))])
    for forward, backward in zip(inferences[::2], inferences[1::2], strict=True):
        yield {
            "forward": _logit(forward.entailment),
            "backward": _logit(backward.entailment),
            "weaker": _logit(min(forward.entailment, backward.entailment)),
            "contradiction": _logit(max(forward.contradiction, backward.contradiction)),
        }


def fluency(model: LanguageModel, text: str, edits: Sequence[Edit]) -> Iterator[Features]:
    """How much likelier a plain language model finds the new words, and the few that follow them."""
    versions = (text, *(edit.applied(text) for edit in edits))
    old, *news = (model.encode(" ".join(plain(each).split())) for each in versions)
    spans = [_shared(old, new) for new in news]
    cut = (new[: len(new) - max(same - FOLLOWING, 0)] for new, (_, same) in zip(news, spans, strict=True))
    before, *afters = model.score(model.prefill([]), [old, *cut])
    for edit, new, after, (start, same) in zip(edits, news, afters, spans, strict=True):
        was, now = before[start : len(old) - same], after[start : len(new) - same]
        onward = after[len(new) - same :] - before[len(old) - same :][:FOLLOWING]
        own = float(np.clip(now.sum() - was.sum(), -12, 8)) / 3
        if edit.move:
            yield {"move_fluency": own}
            continue
        yield {
            "less_likely": min(own, 0),
            "more_likely": max(own, 0),
            "surprise": -float(now.min(initial=0)) / 3,
            "old_surprise": -float(was.min(initial=0)) / 3,
            "onward": float(np.clip(onward.sum(), -8, 2)) / 2,
            "worst_onward": float(max(onward.min(initial=0), -6)) / 2,
            "best_onward": float(min(onward.max(initial=0), 4)) / 2,
        }


def similarity(encoder: Encoder, text: str, edits: Sequence[Edit]) -> Iterator[Features]:
    """BERTScore (Zhang et al., 2020) of the changed tokens, and how far the others' hidden states drift."""

    def encoded(sentence: str) -> list[int]:
        return [encoder.opening, *encoder.encode(" " + " ".join(plain(sentence).split())), encoder.closing]

    old, *news = (encoded(each) for each in (text, *(edit.applied(text) for edit in edits)))
    before, *afters = encoder.read([Row(tokens, list(range(len(tokens)))) for tokens in (old, *news)])
    for edit, new, after in zip(edits, news, afters, strict=True):
        start, same = _shared(old, new)
        gone, come = range(start, len(old) - same), range(start, len(new) - same)
        if edit.move:
            yield {}
            continue
        cosines = _unit(before) @ _unit(after).T
        kept = np.array([cosines[at, at] for at in (*range(start), *range(-same, 0))])
        found = {
            "drift": math.log(max(float((1 - kept).sum()), 1e-3)) + 2,
            "worst_drift": math.log(max(1 - float(kept.min()), 1e-3)) + 3,
        }
        if gone and come:
            block = cosines[gone.start : gone.stop, come.start : come.stop]
            recall, precision = block.max(axis=1), block.max(axis=0)
            means = _unit(np.stack([before[gone].mean(axis=0), after[come].mean(axis=0)]))
            here, there = gone[int(recall.argmin())], come[int(precision.argmin())]
            seen_old, seen_new = encoder.log_probs(np.stack([before[here], after[there]]))
            found |= {
                "recall": 10 * (float(recall.min()) - 0.8),
                "precision": 10 * (float(precision.min()) - 0.8),
                "likeness": 10 * (float(means[0] @ means[1]) - 0.8),
                "echo": min(_rank(seen_old, new[at]) for at in come) - 4,
                "echo_back": min(_rank(seen_new, old[at]) for at in gone) - 4,
            }
        yield found


def _shared(old: Sequence[int], new: Sequence[int]) -> tuple[int, int]:
    """How many tokens two sequences share at their start, and then at their end."""
    most = min(len(old), len(new))
    start = next((at for at in range(most) if old[at] != new[at]), most)
    return start, next((at for at in range(most - start) if old[-1 - at] != new[-1 - at]), most - start)


def _unit(states: Vectors) -> Vectors:
    clipped = states.clip(-CLIP, CLIP)
    clipped /= np.sqrt((clipped**2).sum(axis=1, keepdims=True))
    return clipped


def _rank(log_probs: Vectors, token: int) -> float:
    return math.log1p(np.count_nonzero(log_probs > log_probs[token]))


def _logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))
