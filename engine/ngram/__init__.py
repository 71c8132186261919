"""Integer-coded n-gram models in one memory-mapped file.

`encoding` and `counting` turn text into tables, which `train` writes to an `archive`. A `Model` reads
them through `vocabulary` and `counts`, and `smoothing` makes probabilities of them. `pieces` speeds up
the encoding.
"""

from engine.ngram.model import Model

__all__ = ["Model"]
