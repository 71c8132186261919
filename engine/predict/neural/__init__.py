"""The `neural` method: a language model, primed by the style.

`method` puts it together. `prompts` are what the model reads first, and `kv_cache` keeps its readings between
requests. `position` holds what it has said at one caret, `lexicon` turns that into a guess at every word, and
`search` has the doubtful ones checked. `endings` finishes a sentence, and `replies` answers a message.
"""
