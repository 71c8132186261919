"""The neural method: write, check, choose.

writers     who writes: the local writer, a remote one, or the quick model
poet        sets up one poem: its prompt, title and rules
bank        the example poems, and those nearest a request
rules       what a poem must say and must not, whoever writes it
search      line after line, with each rhyme bound late
beam        one line, by beam search over words that scan
rhyming     which words may end a line, and the look-ahead toward them
judge       a finished line's score, fitted to labelled lines
vocabulary  the words on offer, as arrays
reader      the writer's reading of a tree of texts, each token once
remote      the same checks for a writer that cannot be constrained
"""
