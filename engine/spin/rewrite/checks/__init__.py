"""Step two, check: the `rules` of most modes, and those of `corrections` and `formality`."""
