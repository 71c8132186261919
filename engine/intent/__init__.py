"""What a chat message asks for, read by linear probes on the quick model.

classifier  reads a message: first whole, and then its request alone
features    a message's first and last words, as n-grams and as the model's hidden states
probe       the fitted classifiers in `data/`: one for each model, and one for n-grams alone
result      what it returns
"""

from collections.abc import Mapping, Sequence

from engine.intent.result import Intent as Intent
from engine.resources import Resources


def intent(resources: Resources, message: str, phrases: Mapping[str, Sequence[str]] | None = None) -> Intent:
    """What `message` asks of a writing assistant, if anything, and which part of it is the text to work on.

    It fetches no model. Without the one that it was fitted to, it goes by n-grams, and is unsure more often.
    """
    from engine.intent.classifier import classifier_for

    return classifier_for(resources).read(message, phrases or {})
