"""Fits engine/spin/data/swaps.json: `python -m evaluation.swaps.fit`.

In data/, all is model-written and model-labelled:

swaps.jsonl   the labels, on the texts in fitting.tsv

A label is `ok` (the same meaning, in natural English), `minor` (a nuance lost or added, or slightly awkward,
but a client would accept it) or `wrong` (the meaning changed, or ungrammatical).
"""
