"""The search for metre and rhyme, by a model that runs here.

poet        sets up one poem: its prompt, title and vocabulary
lines       line after line, with each rhyme bound late
beam        one line, by beam search over words that scan
rhyming     which words may end a line, and the look-ahead toward them
judge       a finished line's score, fitted to labelled lines
vocabulary  the words on offer, as arrays
reader      the model's reading of a tree of texts, each token once
"""
