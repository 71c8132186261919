"""Fits engine/spin/data/judge.json.

fit          the script: `python -m evaluation.spin.fit`
examples     what the adapter learns from
collect      writes new edits for labelling, when the writer or its prompts change

In data/, all is model-written and model-labelled:

edits.jsonl                   the labels, on the texts in {sentences,fitting,simple,shorter}.tsv
pairs.jsonl                   sentences and their rewordings, for the adapter
formal.tsv                    the messages on which the thresholds of `formal` were set
the other .jsonl files        the cases of `make evaluate`; no weight is fitted to them
held_out_*                    passages and messages for blind reviews

A label is `ok` (the same meaning, in natural English), `minor` (a nuance lost or added, or slightly awkward,
but a client would accept it) or `wrong` (a fact, condition, hedge or relation changed, invented or dropped;
or ungrammatical).
"""
