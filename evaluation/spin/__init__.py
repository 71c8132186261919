"""Fits engine/spin/data/judge.json.

fit          the script: `python -m evaluation.spin.fit`
candidates   writes new candidates for labelling, when the writer or its prompts change
checks       what the hard checks find in good rewrites: `python -m evaluation.spin.checks`

In data/, all is model-written and model-labelled:

candidates.jsonl              the writer's own, with their labels
pairs.jsonl                   sentences with good rewrites, and the texts that the candidates rewrite
pairs_refused.tsv             the snapshot of `checks`
the other .jsonl files        the cases of `make evaluate`; no weight is fitted to them
held_out_*                    inputs for blind reviews

A label is `ok` (the same meaning, in natural English), `minor` (a nuance lost or added, or slightly awkward,
but a client would accept it) or `wrong` (a fact, condition, hedge or relation changed, invented or dropped;
or ungrammatical).
"""
