"""Integer-coded n-gram models in one memory-mapped file.

train                text to an `archive`, by `encoding` and `counting`; `pieces` speeds up the encoding
model                reads one, through `vocabulary` and `counts`
smoothing            makes probabilities of the counts
"""

from engine.ngram.model import Model

__all__ = ["Model"]
