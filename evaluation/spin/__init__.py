"""Fits the weights in engine/spin/data/.

fit          the script: `python -m evaluation.spin.fit`
regression   the model that both of its fits use
collect      writes new edits for labelling, when the writer or its prompts change
data/        model-written texts (`*.tsv`; nothing is fitted to `held_out*`), model-labelled `edits.jsonl` and
             `swaps.jsonl`, and the cases of `make evaluate`

A label is `ok` (the same meaning, in natural English), `minor` (a nuance lost or added, or slightly awkward,
but a client would accept it) or `wrong` (a fact, condition, hedge or relation changed, invented or dropped;
or ungrammatical).
"""
