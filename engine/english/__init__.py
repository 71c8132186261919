"""What the jobs know of English, each thing once.

text            tokens and sentences
words           closed classes, abbreviations, sentence-final punctuation, and "a" or "an"
frequencies     how common each word is
spelling        which common words are misspellings
pronunciation   stress and rhyme
obscenity       what is never offered

Use `text` for any new work. A few jobs cut text in their own way, and each would give other results with it:
`intent.features` (its probes are fitted to those cuts), `documents.edits` (a diff parts "55.5"), `segment`
(text with no spaces or stops), `spin.analysis` (rough sentences, without Punkt's import) and `predict.caret`
(no next word to go by).
"""
