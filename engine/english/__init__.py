"""What the jobs know of English, each thing once.

text            tokens and sentences
words           closed classes, abbreviations, sentence-final punctuation, and "a" or "an"
frequencies     how common each word is
spelling        which common words are misspellings
pronunciation   stress and rhyme
obscenity       what is never offered
"""
