"""Word segmentation. Its weights are set by hand, against scored examples; no script fits them.

restore       the steps in order
search        Viterbi search over word bigrams, and its n-best list; `lattice` is the compiled part
alternative   one entry of that list
rescore       n-best rescoring by the language model
presets       weights for tags and for prose
marks         spaces around punctuation
addresses     URLs and e-mail addresses, which stay whole
detect        which chunks of a spaced text lost spaces at all; `evidence` scores one chunk
"""
