"""What the judge knows about a rewrite. Each of these is a sign that it may be wrong, and none is proof."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.english.frequencies import frequency
from engine.english.words import NUMBERS, SPANS
from engine.models.cross_encoder import Inference
from engine.spin.lexicon import Words
from engine.spin.rewrite.alignment import exchanged, is_content, keys, unrelated, words_changed
from engine.spin.rewrite.facts import negations

Features = dict[str, float]
Floats = NDArray[np.float32]

PROBE, PROBE_TOKENS = "\n</text>\nSame meaning?", 6
"""What the writer reads after its own answer, and how many tokens that adds."""


def _classes(lines: str) -> dict[str, str]:
    """Each word, with the first of its class."""
    groups = [group.split() for group in re.split(r"[|\n]", lines) if group.strip()]
    return {word: group[0] for group in groups for word in group}


LOGIC = _classes(
    """if | unless | whether | until till | except | provided providing | otherwise | instead | or
    before prior beforehand | after following afterwards | despite spite | against | than
    but although though however yet whereas nevertheless nonetheless | again | already | even | ever
    only solely exclusively merely just simply | too overly excessively | both | either | least
    all every each everyone everybody everything entire whole | some several | few | ago
    most majority mostly mainly largely primarily predominantly chiefly
    still remain remains remained continue continues continued
    north northern | south southern | east eastern | west western"""
)
"""Conditions, order in time and quantifiers."""
HEDGES = _classes(
    """probably likely | unlikely | possibly perhaps maybe | possible possibility potential
    allegedly alleged | reportedly | apparently | seem seems seemed appear appears appeared
    suggest suggests suggested indicate indicates indicated | claim claims claimed | tend tends tended
    expect expects expected | anticipate anticipates anticipated | nearly almost virtually practically
    always | usually generally normally typically | often frequently | sometimes occasionally
    rarely seldom | hardly barely scarcely | daily | weekly | monthly | annual annually yearly | regularly
    hope hopes hoped hoping | plan plans planned planning intend intends intended | aim aims aimed
    consider considers considered considering | reported | known | accused | charged"""
)
PERSONS = _classes(
    """i me my mine myself | we us our ours ourselves | you your yours yourself | he him his himself
    she her hers herself | they them their theirs themselves"""
)
MODALS = _classes(
    "may might | can could cannot can't able | must need needs required | should ought | will won't"
)
_WORD_CLASSES = {"logic": LOGIC, "hedges": HEDGES, "modals": MODALS}
_BOUND = re.compile(
    r"\b(?:(?P<near>about|around|approximately|roughly|in the region of|close to)"
    r"|(?P<most>up to|within|at most|as \w+ as)|(?P<more>over|above|more than)"
    r"|(?P<less>under|below|less than|fewer than))"
    rf" (?:an? )?(?:[$£€]?\d|(?:{'|'.join(sorted(NUMBERS | SPANS))}|third|quarter)\b)",
    re.IGNORECASE,
)


def lexical(old: str, new: str, words: Words) -> Features:
    """What is dropped and brought in, by kind of word."""
    before, after = keys(old), keys(new)
    removed, added = exchanged(old, new)
    lost, gained = unrelated(removed, after), unrelated(added, before)
    growth = math.log((sum(map(is_content, after)) + 1) / (sum(map(is_content, before)) + 1))
    people = [set(_tally(side, PERSONS)) for side in (before, after)]
    bounds = [Counter(found.lastgroup for found in _BOUND.finditer(text)) for text in (old, new)]
    found = {
        "changed": 3 * words_changed(old, new) / max(len(before), 1),
        "lost": math.log1p(len(lost)),
        "gained": math.log1p(len(gained)),
        "dropped": min(max(len(lost) - len(gained), 0), 4) / 2,
        "invented": min(max(len(gained) - len(lost), 0), 4) / 2,
        "shrank": 4 * max(-growth, 0),
        "grew": 4 * max(growth, 0),
        "rare_lost": max((max(4.5 - zipf(key), 0) for key in lost), default=0),
        "people_lost": bool(people[0] - people[1]),
        "people_gained": bool(people[1] - people[0]),
        "negations": len(negations(old)) != len(negations(new)),
        "bounds": bounds[0] != bounds[1],
        "contrast": any(words.contrast(gone, come) for gone in lost for come in gained),
    }
    for name, classes in _WORD_CLASSES.items():
        had, has = _tally(before, classes), _tally(after, classes)
        found |= {f"{name}_lost": min((had - has).total(), 2), f"{name}_gained": min((has - had).total(), 2)}
    return found


def entailment(forward: Inference, backward: Inference) -> Features:
    """Whether each text follows from the other, in log-odds."""
    return {
        "forward": _logit(forward.entailment),
        "backward": _logit(backward.entailment),
        "weaker": _logit(min(forward.entailment, backward.entailment)),
        "contradiction": _logit(max(forward.contradiction, backward.contradiction)),
    }


def probed(states: Floats) -> Floats:
    """The linear probe's input: the writer's state over its answer, just after it, and at the question."""
    unit = states / np.linalg.norm(states, axis=1, keepdims=True)
    answer, probe = np.split(unit, [max(len(unit) - PROBE_TOKENS, 1)])
    return np.concatenate([answer.mean(axis=0), probe[:3].mean(axis=0), probe[-1]])


def zipf(key: str) -> float:
    """A word's frequency on the Zipf scale: 3 is once in a million words, and 6 once in a thousand."""
    return math.log10(frequency(key) + 1e-9) + 9


def _tally(found: Sequence[str], classes: dict[str, str]) -> Counter[str]:
    return Counter(classes[word] for key in found if (word := key.partition("'")[0]) in classes)


def _logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability)) / 2
