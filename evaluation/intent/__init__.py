"""The intent classifier: `messages` makes its training set from `data/`, and `fit` fits it."""
