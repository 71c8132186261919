"""Lexical substitution: the quick methods, which swap one word or phrase at a time, and `/synonyms`.

`candidates` finds what the word lists offer where their `conditions` hold. `neural` has the masked model give
`features` for each, which `ranking` turns into a risk; `listed` does without a model, and `trigram` draws
from a corpus. Each yields `choices`. `alternatives` ranks the candidates for one word, on a
`comparison` of them. `drafts` runs a method.
"""
