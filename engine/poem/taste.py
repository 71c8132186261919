"""What the search likes and dislikes. Weights are in nats, added to the model's log-probability."""

# Words, wherever they stand.
RARITY = 0.3
"""Per nat of a word's rarity, since the likeliest line is the dullest."""
TOPICAL = 0.6
"""More than this drags in words that suit the topic and not the sentence."""
FOREIGN = 0.8
"""For a word that the source never uses and the topic does not suggest."""
ECHO = 0.4
"""For a word of the primer, whose furniture would otherwise turn up in every poem."""
MOOD = 0.25
"""The scale of the seeded noise that makes each poem favour words of its own."""
MUSING = 1.0
SIMILE = 2.0
"""For "like", after which the model will accept any noun that rhymes."""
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
REPEATED_WORD, REPEATED_WORD_AFAR = 12.0, 5.0
REPEATED_PAIR = 4.0
REPEATED_FUNCTION_WORD = 2.5
REPEATED_LIGHT_WORD = 0.8
REPEATED_OPENING = 2.5
LIST = 1.2
"""For "and" or "or" inside a line, the cheapest way to fill a foot."""
PADDED_VERB = 3.0
"""For "did try" in place of "tried"."""
CLASH = 4.0
"""For the sun at night, or snow in summer."""

# Line ends.
RHYME_FIT = 0.5
"""The extra weight on the log-probability of a word that answers a rhyme."""
RHYME_MOOD = 0.7
"""Seeded noise on rhyme sounds, without which every poem would rhyme on "sky"."""
TOPICAL_END = 1.0
AFTERTHOUGHT = 2.0
PAUSE = 0.7
RUN_ON = 1.5
LONG_SENTENCE = 3.0
"""Per line that a sentence has already run, for not ending it."""
LINE_MARK, STANZA_MARK = 0.5, 1.5
"""The extra weight on the log-probability of the punctuation that ends a line, and a stanza."""
LINE_BREAK = 3.0
"""The weight on the log-probability that the line, or the poem, is over after that."""

# The line read again as prose: weights on the log-probabilities of its parts.
PROSE_LINE = 0.4
PROSE_ENDING = 0.5
PROSE_LAST_WORD = 0.8
PROSE_WORD, PROSE_WORD_BELOW = 0.8, -5.5
PROSE_MARK, PROSE_MARK_BELOW = 2.5, -1.0
PROSE_RUN_ON = -1.5
"""Stands in for the log-probability of the mark, where a line has none."""

# The outlook.
UNNAMED, UNNAMED_LESSER = 14.0, 5.0
"""For not naming the title's last word, and each of those before it."""
ADRIFT, UNRETURNED = 8.0, 14.0
"""For a middle stanza with none of the words nearest the topic, and a last one that does not name it."""
RHYME_PROSPECTS = 2.8
"""Per nat by which a sound falls short of having ample ways to answer it."""
APPROACH = (1.7, 0.9, 0.6)
"""The weights on a word's log-chance of leading to a rhyme in one more syllable, two and three."""
