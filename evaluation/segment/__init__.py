"""`fit` makes the punctuation head. `data/` has its model-written text, and cases for the suites."""
