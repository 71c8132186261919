"""Fits engine/spin/data/swaps.json: `python -m evaluation.swaps.fit`.

In data/, all is model-written and model-labelled:

fitting.tsv      the texts
swaps.jsonl      labels on some candidates for many words, for the risk that `neural` takes
synonyms.jsonl   labels on every candidate for a few words of each text, for `/synonyms`; see `collect`

A label is `ok` (the same meaning, in natural English), `minor` (a nuance lost or added, or slightly awkward,
but a client would accept it) or `wrong` (the meaning changed, or ungrammatical).
"""
