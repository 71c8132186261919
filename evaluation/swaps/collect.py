"""Prints, for labelling, every candidate that `/synonyms` ranks for words drawn from data/fitting.tsv.

python -m evaluation.swaps.collect > unlabelled.jsonl

They come in alphabetical order and with no tier, so that neither the lists nor the ranking sway a label.
"""

import json
from random import Random

from bot.core.config import load_config
from engine import Engine
from engine.english.words import FUNCTION_WORDS
from engine.spin.analysis import Analysis
from engine.spin.lexicon import Thesaurus, Words
from engine.spin.swap.alternatives import weighed
from engine.spin.swap.candidates import Tier, offered
from evaluation.swaps.fit import passages

WORDS = 4
"""From each passage."""


def main() -> None:
    resources, random = Engine(load_config()).resources, Random(0)
    for number, text in enumerate(passages()):
        analysis = Analysis(text, resources.get(Words))
        content = [
            (at, sentence)
            for sentence in analysis.sentences
            for at in sentence
            if analysis.is_free(at) and analysis.keys[at] not in FUNCTION_WORDS
        ]
        for at, sentence in sorted(random.sample(content, min(WORDS, len(content)))):
            token, places = analysis.tokens[at], range(at, at + 1)
            listed = offered(analysis, resources.get(Thesaurus), places, Tier.RELATED)
            if evidence := weighed(resources, analysis, sentence, places, listed):
                row = {"passage": number, "start": token.start, "end": token.end, "old": token.text}
                labels = dict.fromkeys(sorted(each.candidate.text for each in evidence))
                print(json.dumps(row | {"labels": labels}))


if __name__ == "__main__":
    main()
