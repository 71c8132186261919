"""What the search likes and dislikes. Weights are in nats, added to the model's log-probability."""

# Words, wherever they stand.
RARITY = 0.3
"""Per nat of a word's rarity, since the likeliest line is the dullest."""
TOPICAL = 0.7
FOREIGN = 1.5
"""For a word that the source never uses and the topic does not suggest."""
MOOD = 0.3
"""The scale of the seeded noise that makes each poem favour words of its own."""
MUSING = 0.7
COPULA = 0.8
STOCK = 1.5
WORN = 1.5
GRIM = 4.0
FILLER = 5.0

# Words, given those before them.
SOURCE_PAIR = 0.4
CLICHE, CLICHE_ABOVE = 0.5, -2.0
"""The share taken back of a log-probability above this level."""
UNLIKELY, UNLIKELY_BELOW = 0.5, -7.0
"""The share added of a log-probability below this level: one absurd word spoils a line."""
REPEATED_WORD = 6.0
REPEATED_PAIR = 4.0
REPEATED_FUNCTION_WORD = 2.5
REPEATED_LIGHT_WORD = 0.8
REPEATED_OPENING = 2.5
LIST = 1.2
"""For "and" or "or" inside a line, the cheapest way to fill a foot."""
PADDED_VERB = 3.0
"""For "did try" in place of "tried"."""
TURN = 1.0
UNNAMED = 12.0
"""For not naming the subject. It falls due by degrees over the first lines."""
UNFINISHED = 1.0
"""What a draft that ends in "the" or "of" has yet to pay, when compared with others."""

# Line ends.
RHYME_FIT = 1.0
"""The extra weight on the log-probability of a word that answers a rhyme."""
RHYME_PROSPECTS = 2.0
RHYME_MOOD = 1.0
"""Seeded noise on rhyme sounds, without which every poem would rhyme on "sky"."""
AFTERTHOUGHT = 2.0
PAUSE = 0.7
RUN_ON = 1.0
LONG_SENTENCE = 3.0
"""Per line that a sentence has already run, for not ending it."""
LINE_MARK, STANZA_MARK = 0.5, 1.5
"""The extra weight on the log-probability of the punctuation that ends a line, and a stanza."""

MEMORY = 0.6
"""The share of a draft's lead that it carries into the next line. Its faults it carries whole: a reader
forgives a plainer opening sooner than a forced rhyme."""

# The line read again as prose.
PROSE_SENSE = 0.15
"""The weight on the whole line's log-probability."""
PROSE_WORD, PROSE_WORD_BELOW = 0.7, -6.5
PROSE_LAST_WORD, PROSE_LAST_WORD_BELOW = 0.25, -3.0
"""Squared, since a rhyme word that is a little unlikely is welcome and a very unlikely one is forced."""
PROSE_RUN_ON = -1.5
"""Stands in for the log-probability of the mark, where a line has none."""
PROSE_MARK, PROSE_MARK_BELOW = 2.0, -1.0
